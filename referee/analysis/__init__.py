"""Questions about the rules themselves, rather than about one game."""
