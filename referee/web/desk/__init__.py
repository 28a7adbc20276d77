"""The work behind the page. Each job runs in a worker, and gives JSON for the scripts."""
