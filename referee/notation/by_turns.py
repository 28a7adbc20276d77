"""Reads a board game that is written like a move list, with a name before each move.

    [Jeu "dames"]
    [Joueurs "Zoé et Papa"]
    [Position "Blancs 32 37, Noirs 19 5; dames 5; tour Blancs"]
    Zoé 32-28
    Papa 19-23

The names are blanked and the position becomes a FEN, so that the PDN reader takes the rest.
"""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from referee.model import limits
from referee.model.errors import Unreadable
from referee.model.messages import Message, or_list
from referee.model.patterns import pattern
from referee.notation.fen import parse_fen
from referee.notation.header import Header
from referee.notation.movelist import POSITION_TAG, Clauses, bad_position, read_line
from referee.notation.pdn.lexicon import squares_of
from referee.notation.roster import Roster, folded

_SIDES = ("white", "black")
_COLOURS = {"Blancs": 0, "Noirs": 1, "Blanc": 0, "Noir": 1, "White": 0, "Black": 1}
_ASIDE = pattern(r"\{[^{}]*\}|\([^()]*\)|(?<![^\r\n])[ \t]*[#%][^\r\n]*")
_SQUARE = r"[a-l]?\d{1,2}(?!\d)"
_ARROW = r" ?(?:-+>|=>|→) ?| (?:[aà]|en|vers) "
_MOVE = pattern(rf"(?i)(?<!\w)({_SQUARE})(?:(?:{_ARROW}|:| ?(?:x|[^\w\s.,;:]) ?)({_SQUARE}))+")
_LINE = pattern(r"\S[^\r\n]*")
_VERB = pattern(r"(?:a )?(?:jou[eé]|prend|pris|fait|va|plays|takes)? ?(?:de)?")
_WORD = pattern(r"[^\W\d_]{2}")


class Turn(NamedTuple):
    """A move that has a name before it: the move's offset, the name, and that player's side."""

    offset: int
    name: str
    side: str


class _Named(NamedTuple):
    """A move, the offset of the words before it, and the player whom they name, if any."""

    start: int
    move: re.Match[str]
    name: str


def read_turns(header: Header) -> list[Turn]:
    """Returns the moves that have names, and leaves the header as that of the same game in PDN.

    Without `White` and `Black` tags, the first move shows who has which colour. An error is kept
    in the header's `failure`.
    """
    tags = header.tags
    try:
        colours = _known_colours(tags)
        if POSITION_TAG in tags and "FEN" not in tags:
            tags["FEN"] = _as_fen(tags.pop(POSITION_TAG), colours)
        players = (
            Roster(tags, tags.get("Game", "PDN"), 1, limits.PLAYERS).names
            if "Players" in tags
            else ()
        )
        moves = list(_split_moves(header, _roster_of([*players, *colours])))
        named = [move for move in moves if move.name]
        people = [*players, *(name for name in colours if name not in _COLOURS)]
        # An annotator's sentence may start with a name too, but comes after moves that have none.
        if not ((moves and moves[0].name in people) or (players and (named or not moves))):
            return []
        header.text = _as_pdn(header.text, named)
        _require_plain_lines(header, _roster_of(people))
        if first := next((move for move in named if move.name in players), None):
            colours = _assign_colours(tags, colours, first)
    except Unreadable as error:
        header.failure = header.failure or error
        return []
    sides = {folded(name): _SIDES[colour] for name, colour in colours.items()}
    return [Turn(move.start(), name, sides[folded(name)]) for _, move, name in named]


def _known_colours(tags: Mapping[str, str]) -> dict[str, int]:
    """Returns 0 for each name of White, and 1 for each of Black."""
    names = [tags.get(side.title(), "").replace(",", " ").strip("?- ") for side in _SIDES]
    is_usable = folded(names[0]) != folded(names[1])
    return _COLOURS | {name: colour for colour, name in enumerate(names) if name and is_usable}


def _roster_of(names: list[str]) -> Roster:
    """Returns a roster of these names, with the first of any that are alike."""
    distinct: dict[str, str] = {}
    for name in names:
        distinct.setdefault(folded(name), name)
    return Roster.of_names(tuple(distinct.values()))


def _split_moves(header: Header, roster: Roster) -> Iterator[_Named]:
    """Yields each move with the words before it on its line, and the player whom they name."""
    text, at = _without_asides(header.text), header.body
    for move in _MOVE.finditer(text, at):
        start = max(at, *(text.rfind(end, at, move.start()) + 1 for end in "\r\n"))
        words, at = text[start : move.start()].lstrip(" ,;!?"), move.end()
        line = read_line(words, roster)
        name = roster.names[line.player] if line and _VERB.fullmatch(line.words) else ""
        yield _Named(move.start() - len(words), move, name)


def _without_asides(text: str) -> str:
    return _ASIDE.sub(lambda aside: re.sub(r"[^\r\n]", " ", aside[0]), text)


def _as_pdn(text: str, named: list[_Named]) -> str:
    """Returns the text without the names, and with a dash for each arrow. No move changes place."""
    characters = list(text)
    for start, move, _ in named:
        plain = re.sub(_ARROW, "-", move[0]).ljust(len(move[0]))
        characters[start : move.end()] = " " * (move.start() - start) + plain
    return "".join(characters)


def _require_plain_lines(header: Header, people: Roster) -> None:
    """Raises `Unreadable` at a line with a name and no move, or with a move after other words."""
    for written in _LINE.finditer(_without_asides(header.text), header.body):
        if _MOVE.match(written[0]):
            continue
        line = read_line(written[0], people, written.start())
        if line is not None and not line.announces_end:
            raise line.unreadable(or_list(["`ann 32-28`", "`ann 28x19`"]))
        if _WORD.match(written[0]) and _MOVE.search(written[0]):
            raise Unreadable("syntax", people.stranger(written[0]), written.start())


def _assign_colours(tags: dict[str, str], known: dict[str, int], first: _Named) -> dict[str, int]:
    """Replaces the `Players` tag with `White` and `Black`, and returns each name's colour."""
    players = Roster(tags, tags.get("Game", "PDN"), 2, 2).names
    (other,) = (name for name in players if name != first.name)
    tagged = {folded(name): colour for name, colour in known.items()}
    colour = tagged.get(folded(first.name), 1 - tagged.get(folded(other), 2))
    if colour < 0:
        colour = _colour_that_plays(first.move, tags.get("FEN", ""))
    del tags["Players"]
    tags[_SIDES[colour].title()], tags[_SIDES[1 - colour].title()] = first.name, other
    return known | {first.name: colour, other: 1 - colour}


def _colour_that_plays(move: re.Match[str], fen: str) -> int:
    """Returns the colour of the piece that moves: by the FEN, or else by the way that it goes."""
    start, end = move[1].lower(), move[2].lower()
    colours = {piece.code: piece.side for piece in parse_fen(fen).pieces} if fen.strip() else {}
    for square in (start, end):
        if (code := squares_of(square)[0]) in colours:
            return colours[code]
    if start.isdecimal() and end.isdecimal():
        return int(int(start) < int(end))
    return int(int(re.sub(r"\D", "", start)) > int(re.sub(r"\D", "", end)))


def _as_fen(position: str, colours: Mapping[str, int]) -> str:
    """Returns the FEN for a `Position` tag, which is a FEN or lists each colour's squares."""
    if not position.strip() or re.match(r"\s*[WB?]?\s*:", position):
        return position
    roster = _roster_of(list(colours))
    squares: tuple[list[str], list[str]] = [], []
    try:
        clauses = Clauses(position, roster, ("turn", "kings"))
        kings = re.findall(_SQUARE, clauses.text("kings") or "")
        for player, own in roster.values(clauses.pieces, tag=POSITION_TAG).items():
            squares[colours[roster.names[player]]].extend(own)
        turn = "?" if clauses.text("turn") is None else "WB"[colours[roster.names[clauses.turn()]]]
        is_understood = "?" not in position and set(kings) <= {*squares[0], *squares[1]}
    except Unreadable:
        is_understood = False
    if not is_understood:
        message = Message(
            "on this board, a position gives each colour's squares, as in "
            "`White 32 37, Black 19 5; kings 5; turn White`"
        )
        raise bad_position(message)
    white, black = (",".join("K" * (s in kings) + s for s in own) for own in squares)
    return f"{turn}:W{white}:B{black}"
