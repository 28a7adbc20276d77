"""The formal statements: the rules again, as SMT-LIB, so that Z3 can check the engines.

Nothing here asks an engine what is legal. A statement takes a position and a written move, and
shares only geometry and rule book data with the engine. Only `solver` and `evaluation` import z3.
"""
