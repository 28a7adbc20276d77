"""Compares the two score sheets of one game, and merges them."""
