"""Every line of Chaos at once, on a table whose colours are all known."""

from collections.abc import Iterator
from functools import partial

from referee.games.chaos.book import Action, Book, ChaosEquipment
from referee.model.messages import Message
from referee.proof.chaos.rules import NOBODY, table_of
from referee.proof.chaos.statement import ChaosStatement, statement
from referee.proof.move_lists import number
from referee.proof.smt import (
    NOWHERE,
    all_of,
    any_of,
    at_most_one,
    equal,
    following,
    go,
    meets,
    not_,
)
from referee.proof.survey import Size, Survey, board_of, has_squares, player_counts


def surveys(book: Book) -> Iterator[Survey]:
    for players in player_counts(book, 4):
        chaos = statement(book, ChaosEquipment(players, book.pieces[1]))
        shapes = [Action(player, "move", (0, 0)) for player in range(players)]
        shapes += [Action(p, kind) for kind in ("pass", "challenge") for p in range(players)]
        yield Survey(
            board=board_of(chaos.naming),
            statement=chaos,
            moves=[chaos.moves(shape) for shape in shapes],
            state_of=partial(table_of, players),
            players=players,
            tags={"Pieces": str(book.pieces[0])},
            bound=Message("moves written with two squares"),
            premise=all_of(
                *(equal(name, NOWHERE) for name in ("unknown", "maybe-home", "last-found"))
            ),
            sizes=[
                _make_size(chaos, pieces) for pieces in range(book.pieces[0], book.pieces[1] + 1)
            ],
            plain=_list_simplifications(chaos),
        )


def _make_size(chaos: ChaosStatement, pieces: int) -> Size:
    colours = chaos.table.colours
    claim = all_of(*(has_squares(pieces, colour, chaos.naming) for colour in colours))
    return Size(pieces * len(colours), claim, {"Pieces": str(pieces)})


def _list_simplifications(chaos: ChaosStatement) -> list[str]:
    """Returns the claims that make an example clearer, for the survey's `plain`."""
    stepped = (
        all_of(
            equal("last-player", number(player)),
            equal("next", number((player + 1) % len(chaos.seats))),
            meets("last-to", go(seat.forward, "last-from")),
            meets("last-to", "occupied"),
            not_(meets("last-from", "occupied")),
        )
        for player, seat in enumerate(chaos.seats)
    )
    moves_own = (
        all_of(equal("next", number(player)), not_(equal(colour, following(colour))))
        for player, colour in enumerate(chaos.table.colours)
    )
    is_unchallengeable = equal("last-player", NOBODY)
    return [
        all_of(*(equal(lost, number(0)) for lost in chaos.table.lost), not_("last-had-duty")),
        any_of(is_unchallengeable, *stepped),
        is_unchallengeable,
        equal("duties", NOWHERE),
        at_most_one("duties"),
        any_of(*moves_own),
    ]
