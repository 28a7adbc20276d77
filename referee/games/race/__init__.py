"""Races with one die over squares that have effects: goose, and ladders."""
