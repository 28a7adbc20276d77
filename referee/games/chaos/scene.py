"""A Chaos board, for drawing, with what has been learned of its hidden colours."""

from collections.abc import Iterable, Iterator, Mapping

from referee.games.chaos.book import Action, Table
from referee.games.chaos.engine import Chaos
from referee.games.scene import NOBODY, DrawnPiece, GridScene, Picture, Route, RuledOut
from referee.model.messages import Message, Words, and_list
from referee.rules.geometry import cells_of

_LEARNED = "✓"


class ChaosScene(GridScene):
    def __init__(self, rules: Chaos) -> None:
        super().__init__(rules, [seat.territory for seat in rules.seats])
        self.game = rules
        self.page_legend = Message("Each player's territory is framed in their colour.")
        if rules.has_hidden_facts:
            self.page_legend = Message(
                "Each player's territory is framed in their colour. Beside a ? are the players "
                "whose it may still be; ✓ marks a colour that the play has revealed."
            )

    def pieces(self, state: Table) -> list[DrawnPiece]:
        return self._pieces(state, {})

    def kinds(self) -> list[tuple[DrawnPiece, Words]]:
        return [*super().kinds(), (DrawnPiece("", NOBODY, "", "?"), Message("Unknown colour"))]

    def _pieces(self, state: Table, possible: Mapping[int, list[int]]) -> list[DrawnPiece]:
        """Returns the pieces to draw. `possible` has each unknown piece's possible owners."""
        pieces = self.pieces_on([own & ~state.unknown for own in state.colours])
        letters = self.letters()
        for cell in cells_of(state.unknown):
            square, owners = self.naming.name(cell), possible.get(cell, [])
            if len(owners) == 1:
                pieces.append(DrawnPiece(square, owners[0], badge=_LEARNED))
            else:
                left = owners if len(owners) < len(self.owners) else []
                pieces.append(
                    DrawnPiece(square, NOBODY, "", "?", "".join(letters[p] for p in left))
                )
        return pieces

    def pictures(self, states: Iterable[Table], ruled_out: RuledOut) -> Iterator[Picture]:
        origins: dict[int, str] = {}
        for plies, state in enumerate(states):
            # At most one piece moves in a ply, so a newly occupied cell has the one that left.
            gone = [name for cell, name in origins.items() if not state.unknown >> cell & 1]
            origins = {
                cell: origins.get(cell) or (gone[0] if gone else self.naming.name(cell))
                for cell in cells_of(state.unknown)
            }
            possible = {
                cell: [
                    player
                    for player in range(len(self.owners))
                    if ruled_out.get(origin, {}).get(player, plies + 1) > plies
                ]
                for cell, origin in origins.items()
            }
            pieces = self._pieces(state, possible)
            learned = self._known_colours(pieces) if state.unknown else []
            yield Picture(pieces, [*learned, *self.notes(state)])

    def _known_colours(self, pieces: list[DrawnPiece]) -> list[Words]:
        notes: list[Words] = []
        for player, name in enumerate(self.owners):
            squares = sorted(piece.square for piece in pieces if piece.owner == player)
            facts = {"player": name, "known": len(squares), "all": self.game.pieces}
            if squares:
                places = and_list(squares)
                notes.append(
                    Message("{player}: {known} of {all} known, on {on}.", on=places, **facts)
                )
            else:
                notes.append(Message("{player}: none of {all} known.", **facts))
        return notes

    def notes(self, state: Table) -> list[Words]:
        notes = self.lost_turns(state.turns)
        # Whether an unknown piece must be reclaimed depends on its colour.
        if duties := state.duties & ~state.unknown:
            squares = and_list(self.keys(self.naming.in_order(duties)))
            notes.append(Message("To be reclaimed: {squares}.", squares=squares))
        return notes

    def routes(self, before: Table, exact: Action, after: Table) -> list[Route]:
        if exact.kind == "challenge" and (moved := before.occupied ^ after.occupied):
            ends = (*cells_of(moved & before.occupied), *cells_of(moved & after.occupied))
            return [Route(self.keys(ends))]
        return self.attempt(before, exact)

    def attempt(self, state: Table, move: Action) -> list[Route]:
        if move.kind == "challenge" and state.last is not None:
            return [Route(self.keys([state.last.end]))]
        path = [self.naming.cells[code] for code in move.path]
        if not path or -1 in path or not state.occupied >> path[0] & 1:
            return self.as_written(path)
        route = self.game.paths(state, move.player).route(path)
        return self.as_written(path) if route is None else [Route(self.keys(route))]


scene = ChaosScene
