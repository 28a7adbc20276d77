"""The guesses of the PDN reader that may have made a foul out of a legal game."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from enum import Enum

from referee.games.plies import Guess, Objection, Ply, Replay
from referee.judging.passed_over import find_loss_before_foul
from referee.model.kinds import Severity
from referee.model.messages import Message, Words
from referee.model.patterns import pattern
from referee.notation.characters import DASHES
from referee.notation.entries import Entry, EntryKind
from referee.notation.pdn.lexicon import LINK, may_open_a_game
from referee.notation.pdn.move_numbers import lone_moves_in_parentheses
from referee.notation.pdn.moves import CODE_MASK, FIRST_ALGEBRAIC, Written, is_partial
from referee.notation.pdn.movetext import Movetext
from referee.notation.pdn.scanning import follows_blank_line
from referee.notation.sites import may_lack_its_start
from referee.notation.transcript import Transcript

Replayer = Callable[[Transcript], Replay | None]
_MISPLACED = ("illegal-move", "no-piece", "wrong-turn")
# A `?`, or a trace of any spelling with numbers but the usual one.
_UNUSUAL = pattern(
    rf"(?=[?\dxX])(?:\?|(?<!\w)[xX](?!\w)"
    rf"|\d(?:\s*+:\s*+\d|\d{{3}}|\s++[{DASHES}]|[{DASHES}]\d++[{DASHES}]|(?:{LINK})\w))"
)
# Nothing but move numbers, moves such as `32-28` and `28x19x10`, and a result.
_BARE_MOVES = pattern(
    r"(?a)\s*+(?:\d{1,3}+\.\s*+|\d\d?+(?:-\d\d?+|(?:x\d\d?+)++)(?:\s++|\Z))*+\*?\s*+"
)
_WIDEST_INDENT = 4
_OPENING_TAGS = ("Event", "White", "Black", "FEN", "Game", "GameType", "Variant")


class _Spelling(Enum):
    """The ways to spell a move. Some may also be a time, a year, a score or a date."""

    LINKED = pattern(rf"\w+(?:{LINK}).*")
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


def find_reading_guesses(
    transcript: Transcript, replay: Replay, replayed: Replayer
) -> Iterator[Guess]:
    """Yields each guess that the replay's foul may rest on."""
    foul = replay.fault
    assert foul is not None and foul.ply is not None
    if _may_be_fragment(transcript, replay):
        doubt = Message(
            "these moves have no numbers, and may have strayed from another game. Number them"
        )
        yield Guess(Objection(Severity.ERROR, "illegible-move", doubt), None)
    movetext = transcript.movetext()
    if _may_have_odd_tokens(movetext, foul.ply):
        yield from _find_token_guesses(transcript, replay, replayed)
    if foul.rule in _MISPLACED and _stands_outside(movetext, foul.ply):
        doubt = Message(
            "it stands outside the numbered moves, and may be a date or a score. "
            "Give it a number, or put it in {{braces}}"
        )
        yield Guess(_make_doubt(doubt), None)
    yield from _doubt_parentheses(transcript, replayed)
    yield from _doubt_repeated_numbers(transcript, replay, replayed)
    lost = find_loss_before_foul(transcript, replay)
    if lost in movetext.stars:
        doubt = Message("a new game may start at the *. Number the moves, or remove the *")
        yield Guess(_make_doubt(doubt, lost), None)
    elif lost is not None:
        doubt = Message(
            "it is legal after moves that were passed over as a remark. "
            "Write them as moves, or put the remark in {{braces}}"
        )
        yield Guess(_make_doubt(doubt, lost), None)
    if transcript.from_zero is not None:
        doubt = Message(
            "this game may count its squares from 1, unlike others in its file. "
            "Put it in a file of its own"
        )
        yield _read_otherwise(
            transcript.counted_from_zero(None), replayed, _make_doubt(doubt), None
        )
    if may_lack_its_start(transcript.tags, foul.rule in _MISPLACED):
        doubt = Message(
            "the game may have begun from a position that the record leaves out. Add its FEN tag, "
            "or check the site's JSON, which has it"
        )
        yield Guess(_make_doubt(doubt), None)


def _may_be_fragment(transcript: Transcript, replay: Replay) -> bool:
    """Returns whether the record may be the rest of the one before, cut at a stray sign or tag."""
    record, main = transcript.record, transcript.movetext().main
    has_own_start = transcript.header.is_json or any(t in transcript.tags for t in _OPENING_TAGS)
    if record.index == 1 or main.numbered >= 0 or has_own_start or not main.moves:
        return False
    is_in_mid_line = record.column > _WIDEST_INDENT + 1
    return is_in_mid_line or replay.plies == 0 or not may_open_a_game(str(main.written(0)))


def _stands_outside(movetext: Movetext, foul: Ply) -> bool:
    """Returns whether the foul is above move 1, or is last and apart from the numbered moves."""
    main = movetext.main
    if main.numbered < 0 or not foul.move.is_numeric or foul.move.sign != "-":
        return False
    if foul.number == 1:
        return main.slot < 0 and "." not in movetext.text[main.offset : foul.offset]
    is_last = main.written(len(main.moves) - 1).offset == foul.offset
    since_number = len(main.moves) - 1 - main.numbered
    is_apart = since_number == 2 or follows_blank_line(movetext.text, foul.offset)
    return is_last and since_number > 0 and is_apart and movetext.terminator in ("", "*")


def _may_have_odd_tokens(movetext: Movetext, foul: Ply) -> bool:
    """Returns whether a token may be no move, or several. Most games then need no entries."""
    if _BARE_MOVES.fullmatch(movetext.written, movetext.main.offset):
        return False
    is_lettered = {move & CODE_MASK >= FIRST_ALGEBRAIC for move in movetext.main.moves}
    is_unusual = _UNUSUAL.search(movetext.text, movetext.main.offset) is not None
    return is_unusual or len(is_lettered) != 1 or len(foul.move.squares) > 3


def _find_token_guesses(
    transcript: Transcript, replay: Replay, replayed: Replayer
) -> Iterator[Guess]:
    """Yields the reader's guesses that a token is a move, is only one move, and is complete."""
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
            yield Guess(_make_doubt(doubt), None)
    for strays in _find_stray_tokens(moves):
        yield from _doubt_stray_tokens(transcript, strays, replay, replayed)


def _make_doubt(message: Words, offset: int = -1) -> Objection:
    return Objection(Severity.ERROR, "doubtful-reading", message, offset=offset)


def _read_otherwise(
    reading: Transcript, replayed: Replayer, doubt: Objection, note: Words | None
) -> Guess:
    """Returns a guess whose rival is the replay of another `reading`.

    With a `note`, that reading is adopted if it gets past the foul.
    """

    def rivals() -> list[Replay]:
        rival = replayed(reading)
        return [] if rival is None else [rival]

    if note is None:
        return Guess(doubt, rivals)
    noted = Objection(Severity.NOTE, "notation", note, offset=doubt.offset)
    return Guess(doubt, rivals, noted, reading)


def _lacks_a_digit(text: str, token: Entry, foul: Objection, replay: Replay) -> bool:
    """Returns whether a `?` beside a one-digit square may stand for a digit, as in `17-2?`."""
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
    """Returns whether the token is a legal move joined to another, as in `32-28-19-23`."""
    assert token.move is not None
    squares = token.move.squares
    is_one_capture = (
        token.text.lower().count("x") == len(squares) - 1 and len(token.text.split()) != 2
    )
    if len(squares) < 4 or is_one_capture:
        return False
    firsts = [Written(squares[:length], "-") for length in range(2, len(squares) - 1)]
    return any(replay.rules.successors(ply.before, first) for first in firsts)


def _find_stray_tokens(moves: Sequence[Entry]) -> list[list[Entry]]:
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


def _doubt_stray_tokens(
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
    doubt = _make_doubt(words, first.start)
    note = Message("{text!r} is no move: it is not spelled like the others", text=first.text)
    reading = transcript.reread(not_moves=[stray.start for stray in strays])
    yield _read_otherwise(reading, replayed, doubt, note if len(off_board) == len(strays) else None)
    foul = replay.fault.ply
    is_stray = any(stray.start == foul.offset for stray in strays)
    if foul.offset in off_board or (is_stray and _is_unsure(reading, replayed(reading))):
        yield Guess(doubt, None)


def _is_unsure(reading: Transcript, replay: Replay | None) -> bool:
    """Returns whether the reading is unreadable or undecided, or skipped moves explain its foul."""
    if replay is None or replay.fault is None:
        return replay is None
    if replay.fault.severity is Severity.ERROR or replay.fault.ply is None:
        return True
    return find_loss_before_foul(reading, replay) is not None


def _doubt_parentheses(transcript: Transcript, replayed: Replayer) -> Iterator[Guess]:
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
    yield _read_otherwise(
        reading, replayed, _make_doubt(doubt, min(movetext.replies or lone)), note
    )


def _doubt_repeated_numbers(
    transcript: Transcript, replay: Replay, replayed: Replayer
) -> Iterator[Guess]:
    """Yields the guess that play goes straight on where the move numbers go back before the foul.

    Its rival leaves out the moves whose numbers are written again.
    """
    main = transcript.movetext().main
    backward = [gap for gap in main.gaps if gap.missing < 0 and gap.last <= replay.reached]
    if not backward:
        return
    repeated = set[int]().union(*(range(max(0, g.last + g.missing), g.last) for g in backward))
    reading = transcript.reread(not_moves=[main.written(index).offset for index in repeated])
    doubt = Message(
        "the move numbers go back before it, so some moves may be written twice. "
        "Remove those, or correct the numbers"
    )
    yield _read_otherwise(reading, replayed, _make_doubt(doubt, backward[0].offset), None)
