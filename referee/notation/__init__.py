"""Bytes to transcripts. Nothing here knows a rule of any game."""
