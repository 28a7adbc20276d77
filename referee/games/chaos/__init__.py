"""Chaos: a race of pieces that look alike."""
