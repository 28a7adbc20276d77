"""Turns files into records: unpacks them, decodes them, and cuts out each game's text."""
