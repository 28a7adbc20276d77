"""Theorems about the engines' own source, for all positions.

`interpreter.py` runs an engine's functions on a position whose bits are left open. The result is a
circuit, and `theorem.py` has Z3 prove that it agrees with the formal statement. A family's theorems
are in the module of its name.
"""
