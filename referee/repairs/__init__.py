"""Finds slips of the pen, in one score sheet or by comparing two."""
