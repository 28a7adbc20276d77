"""Halma, for two."""
