"""One engine for every draughts variant, driven by the traits in its rule book."""
