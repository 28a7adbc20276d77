"""`referee serve`: the desk, and an HTTP API."""
