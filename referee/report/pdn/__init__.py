"""Writes a legal game as clean PDN 3.0."""
