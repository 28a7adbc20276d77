"""The rule books, one TOML file a game."""
