"""Runs a task over many games: their sources, chunks of work, and the workers."""
