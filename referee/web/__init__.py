"""`referee serve`: a page and an HTTP API, for this computer only."""
