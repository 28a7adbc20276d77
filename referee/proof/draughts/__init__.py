"""The formal statement of every draughts variant."""

from referee.proof.draughts.properties import properties
from referee.proof.draughts.statement import statement
from referee.proof.draughts.surveys import surveys

__all__ = ["properties", "statement", "surveys"]
