"""The guesses of the PDN reader that may have made a foul out of a legal game."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from enum import Enum

from referee.games.plies import Guess, Objection, Ply, Replay
from referee.judging.passed_over import move_before_foul
from referee.model.kinds import Severity
from referee.model.messages import Message, Words
from referee.model.patterns import pattern
from referee.notation.characters import DASHES
from referee.notation.entries import Entry, EntryKind
from referee.notation.pdn.move_numbers import lone_moves_in_parentheses
from referee.notation.pdn.moves import CODE_MASK, FIRST_ALGEBRAIC, Written, is_partial
from referee.notation.pdn.movetext import Movetext
from referee.notation.sites import may_lack_its_start
from referee.notation.transcript import Transcript

Replayer = Callable[[Transcript], Replay | None]
_MISPLACED = ("illegal-move", "no-piece", "wrong-turn")
# A `?`, or a trace of any spelling with numbers but the usual one.
_UNUSUAL = pattern(
    rf"\?|\d(?:\s*+:\s*+\d|\d{{3}}|\s++[{DASHES}]|[{DASHES}]\d++[{DASHES}])|(?<!\w)[xX](?!\w)"
)


class _Spelling(Enum):
    """The ways to spell a move. Some may also be a time, a year, a score or a date."""

    LETTERS = pattern(r"(?i)[^\W\dx].*")
    BARE_CAPTURE = pattern(r"[xX]")
    COLON = pattern(r".*:.*")
    NO_SIGN = pattern(r"\d+")
    SPACED_DASH = pattern(rf"\d+\s+[{DASHES}].*")
    DASHES_IN_A_ROW = pattern(rf"\d+[{DASHES}]\d+[{DASHES}].*")
    USUAL = pattern(r"(?s).*")

    @classmethod
    def of(cls, move: Entry) -> "_Spelling":
        return next(spelling for spelling in cls if spelling.value.fullmatch(move.text))


def reading_guesses(transcript: Transcript, replay: Replay, replayed: Replayer) -> Iterator[Guess]:
    """Yields each guess that the replay's foul may rest on."""
    foul = replay.fault
    assert foul is not None and foul.ply is not None
    if len(foul.ply.move.squares) > 3 or not _is_plainly_spelled(transcript.movetext()):
        yield from _tokens(transcript, replay, replayed)
    skipped = move_before_foul(transcript, replay)
    if skipped is not None:
        doubt = Message(
            "it is legal after {move}, which was passed over as a remark. "
            "Write that as a move, or put the remark in {{braces}}",
            move=str(skipped),
        )
        yield Guess(_doubt(doubt, skipped.offset), None)
    yield from _parentheses(transcript, replayed)
    if may_lack_its_start(transcript.tags, foul.rule in _MISPLACED):
        doubt = Message(
            "the game may have begun from a position that the record leaves out. Add its FEN tag, "
            "or check the site's JSON, which has it"
        )
        yield Guess(_doubt(doubt), None)


def _is_plainly_spelled(movetext: Movetext) -> bool:
    """Are all the moves surely spelled in the usual way? Most are, and need no entries."""
    is_lettered = {move & CODE_MASK >= FIRST_ALGEBRAIC for move in movetext.main.moves}
    return len(is_lettered) == 1 and not _UNUSUAL.search(movetext.text, movetext.main.offset)


def _tokens(transcript: Transcript, replay: Replay, replayed: Replayer) -> Iterator[Guess]:
    """Yields the guesses that a token is a move, one move, and a whole move."""
    foul = replay.fault
    assert foul is not None and foul.ply is not None
    moves = [
        token._replace(label=entry.label if token.start == entry.start else None)
        for entry in transcript.entries()
        if entry.kind is EntryKind.MOVE
        for token in entry.entries or [entry]
    ]
    for token in (move for move in moves if move.start == foul.ply.offset):
        if _lacks_a_digit(transcript.header.text, token, foul, replay):
            doubt = Message("the ? may stand for a digit. Write the square in full")
            yield Guess(Objection(Severity.ERROR, "illegible-move", doubt), None)
        if _joins_moves(token, foul.ply, replay):
            doubt = Message("these may be several moves. Put blanks between them")
            yield Guess(_doubt(doubt), None)
    for strays in _stray_tokens(moves):
        yield from _not_moves(transcript, strays, replay, replayed)


def _doubt(message: Words, offset: int = -1) -> Objection:
    return Objection(Severity.ERROR, "doubtful-reading", message, offset=offset)


def _read_otherwise(
    reading: Transcript, replayed: Replayer, doubt: Objection, note: Words | None
) -> Guess:
    def rivals() -> list[Replay]:
        rival = replayed(reading)
        return [] if rival is None else [rival]

    if note is None:
        return Guess(doubt, rivals)
    noted = Objection(Severity.NOTE, "notation", note, offset=doubt.offset)
    return Guess(doubt, rivals, noted, reading)


def _lacks_a_digit(text: str, token: Entry, foul: Objection, replay: Replay) -> bool:
    """May a `?` beside a square of one digit stand for another digit, as in `17-2?`?"""
    assert token.move is not None and foul.ply is not None
    first, *between, last = token.move.squares
    start, end = token.start, token.start + len(token.text)
    fuller = []
    if text.startswith("?", end) and not text.startswith(("??", "?!"), end) and last < 10:
        fuller += [[first, *between, 10 * last + digit] for digit in range(10)]
    if text.endswith("?", 0, start) and first < 10:
        fuller += [[10 * digit + first, *between, last] for digit in range(1, 10)]
    moves = [Written(squares, token.move.sign) for squares in fuller]
    is_legal = any(replay.rules.successors(foul.ply.before, move) for move in moves)
    return bool(moves) and (is_legal or foul.rule in _MISPLACED)


def _joins_moves(token: Entry, ply: Ply, replay: Replay) -> bool:
    """Is this a legal move and another, with a sign between them, as in `32-28-19-23`?"""
    assert token.move is not None
    squares = token.move.squares
    is_one_capture = (
        token.text.lower().count("x") == len(squares) - 1 and len(token.text.split()) != 2
    )
    if len(squares) < 4 or is_one_capture:
        return False
    firsts = [Written(squares[:length], "-") for length in range(2, len(squares) - 1)]
    return any(replay.rules.successors(ply.before, first) for first in firsts)


def _stray_tokens(moves: Sequence[Entry]) -> list[list[Entry]]:
    """Returns the sets of tokens that may be no moves, because the game is spelled otherwise.

    The first move with a number shows the game's spelling, or else most of its moves do.
    """
    numbered = [move for move in moves if move.label is not None]
    shown = Counter(_Spelling.of(move) for move in numbered[:1] or moves)
    own = max(shown, key=lambda spelling: (shown[spelling], spelling is _Spelling.USUAL))
    strays: defaultdict[_Spelling, list[Entry]] = defaultdict(list)
    for move in moves:
        spelling = _Spelling.of(move)
        is_usual = spelling is _Spelling.USUAL and own is not _Spelling.LETTERS
        # A number shows that a token is a move, but an `x` after it may still be a stray sign.
        is_numbered = move.label is not None and spelling is not _Spelling.BARE_CAPTURE
        if spelling != own and not (is_usual or is_numbered):
            strays[spelling].append(move)
    sets = list(strays.values())
    if len(sets) > 1:
        sets.insert(
            0, sorted((move for each in sets for move in each), key=lambda move: move.start)
        )
    return sets


def _not_moves(
    transcript: Transcript, strays: list[Entry], replay: Replay, replayed: Replayer
) -> Iterator[Guess]:
    """Yields the guess that these tokens are moves. One that is off the board surely is not."""
    naming, first = replay.rules.naming, strays[0]
    assert naming is not None and replay.fault is not None and replay.fault.ply is not None
    off_board = [
        stray.start
        for stray in strays
        if stray.move and any(naming.cells[c] < 0 and not is_partial(c) for c in stray.move.squares)
    ]
    words = Message(
        "{text!r} is not spelled like the game's moves, and may be no move. "
        "Spell it as they are, or put it in {{braces}}",
        text=first.text,
    )
    doubt = _doubt(words, first.start)
    note = Message("{text!r} is no move: it is not spelled like the others", text=first.text)
    reading = transcript.reread(not_moves=[stray.start for stray in strays])
    yield _read_otherwise(reading, replayed, doubt, note if len(off_board) == len(strays) else None)
    foul = replay.fault.ply
    is_stray = any(stray.start == foul.offset for stray in strays)
    if foul.offset in off_board or (is_stray and replayed(reading) is None):
        yield Guess(doubt, None)


def _parentheses(transcript: Transcript, replayed: Replayer) -> Iterator[Guess]:
    """Yields the guess that lone moves in parentheses are replies, or that they are variations."""
    movetext = transcript.movetext()
    lone = [line.offset for line in lone_moves_in_parentheses(movetext.main)]
    if not (movetext.replies or lone):
        return
    doubt = Message(
        "a move in parentheses may be a reply or a variation. "
        "Write each reply without parentheses, and each variation with its move number"
    )
    note = None if movetext.replies else Message("read the moves in parentheses as the replies")
    reading = transcript.reread(replies=() if movetext.replies else lone)
    yield _read_otherwise(reading, replayed, _doubt(doubt, min(movetext.replies or lone)), note)
