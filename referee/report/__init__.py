"""Writes verdicts for people and programs: as text, JSON Lines, CSV, HTML and PDN."""
