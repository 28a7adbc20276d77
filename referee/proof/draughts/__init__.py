"""The formal statement of every draughts variant."""

from referee.proof.draughts.properties import properties
from referee.proof.draughts.statement import statement

__all__ = ["properties", "statement"]
