"""Turns bytes into transcripts. Nothing here knows a rule of any game."""
