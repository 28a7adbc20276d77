"""Verdicts, errors and messages: the values that every other package speaks in."""
