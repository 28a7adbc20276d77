"""A game in progress, for programs that ask before each move."""
