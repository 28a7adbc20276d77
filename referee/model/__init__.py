"""Verdicts, errors and messages: the values that all other packages share."""
