"""Wolf and sheep."""
