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
from referee.notation.entries import Replacement, replace_spans
from referee.notation.header import Header
from referee.notation.movelist import POSITION_TAG, Clauses, bad_position, blank_out, read_line
from referee.notation.pdn.lexicon import MOVE
from referee.notation.results import SAYS_NOTHING
from referee.notation.roster import Roster, fold_text, list_items

_SIDES = ("white", "black")
_COLOURS = {"Blancs": 0, "Noirs": 1, "Blanc": 0, "Noir": 1, "White": 0, "Black": 1}
_ASIDE = pattern(r"\{[^{}]*\}|\([^()]*\)|(?<![^\r\n])[ \t]*[#%][^\r\n]*")
_MOVE = pattern(rf"(?<!\w)(?!\d{{4}}|[xX]\b)(?:{MOVE.pattern})")
# The time that a chat program puts before a name: `[12:01]`, `12/10/2024, 12:01 -`.
_TIME = r"\d\d?:\d\d(?::\d\d)?(?:\s[AP]M)?"
_DATE = r"\d{1,4}[./-]\d\d?[./-]\d{1,4}"
_STAMP = pattern(
    rf"(?<![^\r\n])(?:\[(?:{_DATE},? )?{_TIME}(?:, {_DATE})?\]|{_DATE},? {_TIME} -)(?= [^\W\d_])"
)
_LINE = pattern(r"\S[^\r\n]*")
_VERB = pattern(r"(?:a )?(?:jou[eé]|prend|pris|fait|va|plays|takes)? ?(?:de)?")
_WORD = pattern(r"[^\W\d_]{2}")


class Turn(NamedTuple):
    """A move that has a name before it: the move's offset, the name, and that player's side."""

    offset: int
    name: str
    side: str


class _NamedMove(NamedTuple):
    """A move, the offset of the words before it, and the player whom they name, if any."""

    start: int
    move: re.Match[str]
    name: str


def read_turns(header: Header, first_side: str) -> list[Turn]:
    """Returns the moves that have names, and leaves the header as that of the same game in PDN.

    Without `White` and `Black` tags, the player of the first move has `first_side`. An error is
    kept in the header's `failure`.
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
        text = _STAMP.sub(blank_out, header.text)
        moves = list(_split_moves(text, header.body, _roster_of([*players, *colours])))
        named = [move for move in moves if move.name]
        people = [*players, *(name for name in colours if name not in _COLOURS)]
        # An annotator's sentence may start with a name too, but comes after moves that have none.
        is_by_turns = moves and (moves[0].name in people or len(named) == len(moves))
        if not (is_by_turns or (players and (named or not moves))):
            return []
        header.text = _as_pdn(text, named)
        _read_other_lines(header, _roster_of(people))
        if first := next((move for move in named if move.name in players), None):
            colours = _assign_colours(tags, colours, first.name, first_side)
    except Unreadable as error:
        header.failure = header.failure or error
        return []
    sides = {fold_text(name): _SIDES[colour] for name, colour in colours.items()}
    return [Turn(move.start(), name, sides[fold_text(name)]) for _, move, name in named]


def _known_colours(tags: Mapping[str, str]) -> dict[str, int]:
    """Returns 0 for each name of White, and 1 for each of Black."""
    names = [tags.get(side.title(), "").replace(",", " ").strip("?- ") for side in _SIDES]
    is_usable = fold_text(names[0]) != fold_text(names[1])
    return _COLOURS | {name: colour for colour, name in enumerate(names) if name and is_usable}


def _roster_of(names: list[str]) -> Roster:
    """Returns a roster of these names, with the first of any that are alike."""
    distinct: dict[str, str] = {}
    for name in names:
        distinct.setdefault(fold_text(name), name)
    return Roster.of_names(tuple(distinct.values()))


def _split_moves(text: str, at: int, roster: Roster) -> Iterator[_NamedMove]:
    """Yields each move with the words before it on its line, and the player whom they name."""
    text = _ASIDE.sub(blank_out, text)
    for move in _MOVE.finditer(text, at):
        start = max(at, *(text.rfind(end, at, move.start()) + 1 for end in "\r\n"))
        words, at = text[start : move.start()].lstrip(" ,;!?"), move.end()
        line = read_line(words.replace("**", ""), roster)
        name = roster.names[line.player] if line and _VERB.fullmatch(line.words) else ""
        yield _NamedMove(move.start() - len(words), move, name)


def _as_pdn(text: str, named: list[_NamedMove]) -> str:
    """Returns the text with blanks in place of the names."""
    names = [Replacement(at, move.start(), " " * (move.start() - at)) for at, move, _ in named]
    return replace_spans(text, names)


def _read_other_lines(header: Header, people: Roster) -> None:
    """Takes a closing line such as `Zoé gagne` for the result, if the game has no other.

    Raises `Unreadable` at any other line with a name and no move, or with a move after other words.
    """
    bare = _ASIDE.sub(blank_out, header.text).rstrip()
    for written in _LINE.finditer(bare, header.body):
        if _MOVE.match(written[0]):
            continue
        line, (start, end) = read_line(written[0], people, written.start()), written.span()
        if line is not None and not line.announces_end:
            raise line.unreadable(or_list(["`ann 32-28`", "`ann 28x19`"]))
        if _WORD.match(written[0]) and _MOVE.search(written[0]):
            raise Unreadable("syntax", people.stranger(written[0]), start)
        winner = line.winner(people) if line is not None and end == len(bare) else ""
        if winner and header.tags.get("Result", "").strip() in SAYS_NOTHING:
            header.tags["Result"] = winner
            header.text = header.text[:start] + blank_out(written) + header.text[end:]


def _assign_colours(
    tags: dict[str, str], known: dict[str, int], first: str, first_side: str
) -> dict[str, int]:
    """Replaces the `Players` tag with `White` and `Black`, and returns each name's colour."""
    players = Roster(tags, tags.get("Game", "PDN"), 2, 2).names
    (other,) = (name for name in players if name != first)
    tagged = {fold_text(name): colour for name, colour in known.items()}
    colour = tagged.get(
        fold_text(first), 1 - tagged.get(fold_text(other), 1 - _SIDES.index(first_side))
    )
    del tags["Players"]
    tags[_SIDES[colour].title()], tags[_SIDES[1 - colour].title()] = first, other
    return known | {first: colour, other: 1 - colour}


def _as_fen(position: str, colours: Mapping[str, int]) -> str:
    """Returns the FEN for a `Position` tag, which is a FEN or lists each colour's squares."""
    if not position.strip() or re.match(r"\s*[WB?]?\s*:", position):
        return position
    roster = _roster_of(list(colours))
    squares: tuple[list[str], list[str]] = [], []
    try:
        clauses = Clauses(position, roster, ("turn", "kings"))
        kings = list_items(clauses.text("kings") or "")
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
