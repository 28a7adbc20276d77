"""Verdicts for people and programs: text, JSON Lines, CSV, HTML and PDN."""
