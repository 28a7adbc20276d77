"""The work behind the page. Each job runs in a worker, and gives JSON for the scripts."""

from collections.abc import Callable
from typing import Any

from referee.log.logbook import Logbook

# By the name of its route under /page/: the model of a job's request, and its function.
Jobs = dict[str, tuple[type[Any], Callable[[Logbook, Any], object]]]
