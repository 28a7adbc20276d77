"""The formal statement of Chaos."""

from referee.proof.chaos.statement import properties, puzzle, statement
from referee.proof.chaos.surveys import surveys

__all__ = ["properties", "puzzle", "statement", "surveys"]
