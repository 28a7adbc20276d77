"""The server behind `referee serve`: the arbiter's desk, and an HTTP API."""
