"""The work behind the desk's page. Each job runs in a worker, and returns JSON for the scripts."""

from collections.abc import Callable
from typing import Any

from referee.log.logbook import Logbook

# This maps the name of a route under /page/ to the model of its request and to its function.
Jobs = dict[str, tuple[type[Any], Callable[[Logbook, Any], object]]]
