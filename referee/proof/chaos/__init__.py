"""The formal statement of Chaos."""

from referee.proof.chaos.statement import properties, puzzle, statement

__all__ = ["properties", "puzzle", "statement"]
