"""The stake game: two players bet penalty tokens, and whoever holds them all loses."""
