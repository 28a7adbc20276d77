"""The rule book of Halma."""

from collections.abc import Mapping
from typing import ClassVar

from attrs import frozen

from referee.games.stepping.book import SteppingBook
from referee.rules.book import read_mask, require


@frozen(kw_only=True)
class Corners:
    white: str
    black: str


@frozen(kw_only=True, eq=False)
class Book(SteppingBook):
    ENGINE_OPTIONS: ClassVar[Mapping[str, tuple[str, ...]]] = {"directions": ("diagonal", "all")}

    corners: Corners

    def check(self) -> None:
        require(self.board.squares == "all", "board.squares", "must be all in this game")
        is_algebraic = self.board.notation == "algebraic"
        require(is_algebraic, "board.notation", "must be algebraic in this game")
        white, black = self.corner_masks()
        require(not white & black, "corners", "overlap")
        require(white.bit_count() == black.bit_count(), "corners", "must be of one size")

    def corner_masks(self) -> tuple[int, int]:
        naming = self.board.naming()
        return (
            read_mask(self.corners.white, naming, "corners.white"),
            read_mask(self.corners.black, naming, "corners.black"),
        )
