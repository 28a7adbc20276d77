"""Reads PDN: tags, moves, and games as books print them."""
