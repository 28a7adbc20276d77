"""Turns objections into findings, and gives them move numbers and players' names."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise

from attrs import evolve

from referee.games.plies import Objection, Replay
from referee.games.protocol import AnyRules, Ending
from referee.model.kinds import Form, Severity, Status
from referee.model.messages import Message, Plural, Words, ply_count, side_name
from referee.model.numbering import Numbering, has_moment
from referee.model.verdict import Finding, Outcome
from referee.notation.entries import EntryKind
from referee.notation.files.decoding import first_undecoded
from referee.notation.pdn.move_numbers import missing_plies
from referee.notation.transcript import Transcript
from referee.rules.book import RuleBook

_UNDECIDED_RULES = frozenset(
    {
        "doubtful-reading",
        "illegible-move",
        "internal-error",
        "move-skipped",
        "proof-disagrees",
        "solver-timeout",
        "unconfirmed-rule",
    }
)
_NO_NAME = ("", "?", "-")


def status_of(objections: list[Objection]) -> Status:
    """Returns the status of a game with these objections. A violation outranks an error."""
    if any(objection.severity == Severity.VIOLATION for objection in objections):
        return Status.ILLEGAL
    errors = {objection.rule for objection in objections if objection.severity == Severity.ERROR}
    if errors - _UNDECIDED_RULES:
        return Status.UNREADABLE
    return Status.UNDECIDED if errors else Status.LEGAL


def notation_objections(transcript: Transcript) -> list[Objection]:
    """Returns the reader's remarks, and gaps in the move numbers, as objections."""
    objections = [
        Objection(remark.severity, remark.rule, remark.message, offset=remark.offset)
        for remark in transcript.remarks()
    ]
    record = transcript.record
    if not record.text.isascii() and (offset := first_undecoded(record.text, record.encoding)) >= 0:
        message = Message(
            "some text here cannot be read as {encoding}: give --encoding or, if the file is "
            "joined from several, give its parts as separate files",
            encoding=record.encoding,
        )
        objections.append(Objection(Severity.WARNING, "notation", message, offset=offset))
    if transcript.parsed is not None and transcript.parsed.main.gaps:
        for gap in missing_plies(transcript.parsed.main, "FEN" in transcript.tags):
            if gap.missing > 1:
                message = Message(
                    "the move numbers count {plies} not written", plies=ply_count(gap.missing)
                )
                objections.append(
                    Objection(Severity.WARNING, "notation", message, offset=gap.offset)
                )
    return objections


def sort_objections(transcript: Transcript, objections: list[Objection]) -> list[Objection]:
    """Sorts objections by their place in the text. Repeats of a notation remark become a count."""
    if len(objections) < 2:
        return objections
    groups: dict[Words | int, list[Objection]] = {}
    for objection in sorted(objections, key=lambda objection: offset_of(transcript, objection)):
        key = objection.message if objection.rule == "notation" else len(groups)
        groups.setdefault(key, []).append(objection)
    return [
        same[0]._replace(message=_with_count(same[0].message, len(same))) if same[1:] else same[0]
        for same in groups.values()
    ]


@lru_cache(maxsize=256)
def _with_count(slip: Words, count: int) -> Message:
    times = Plural("{count} time", "{count} times", count)
    return Message("{slip} ({times})", slip=slip, times=times)


def offset_of(transcript: Transcript, objection: Objection) -> int:
    """Returns the offset of the objection's move, or else of the text or tag that it is about."""
    if objection.ply is not None:
        return objection.ply.offset
    return objection.offset if objection.offset >= 0 else transcript.header.offset(objection.tag)


def place_finding(
    transcript: Transcript,
    rules: AnyRules | None,
    objection: Objection,
    numbering: Numbering | None,
) -> Finding:
    """Returns the objection as a finding, with its line and column in the transcript.

    `numbering` may be None if the message has no `Moment`.
    """
    if numbering is not None and has_moment(objection.message):
        objection = objection._replace(message=numbering.placed(objection.message))
    record = transcript.record
    line, column = record.place(offset_of(transcript, objection))
    conflict = tuple([record.place(offset)[0] for offset in objection.conflict])
    return make_finding(rules, objection, line, column, conflict)


def make_finding(
    rules: AnyRules | None,
    objection: Objection,
    line: int | None = None,
    column: int | None = None,
    conflicting_lines: tuple[int, ...] = (),
) -> Finding:
    """Returns the objection as a finding at the given place.

    A move that is in no text has no place.
    """
    ply = objection.ply
    return Finding(
        severity=objection.severity,
        rule=objection.rule,
        ply=objection.ply_number if ply is None else ply.number,
        line=line,
        column=column,
        player=None if ply is None else ply.player,
        move=None if ply is None else ply.text,
        message=str(objection.message),
        source=None if rules is None else rules.book.source_of(objection.clause or objection.rule),
        position=None if rules is None or ply is None else rules.placement(ply.before),
        legal=objection.legal,
        legal_under=objection.legal_under,
        proof=objection.proof,
        conflicting_lines=conflicting_lines,
        words=objection.message,
    )


def outcome_of(end: Ending, plies: int) -> Outcome:
    """Returns the public form of an ending, in a game that has lasted `plies` plies."""
    ply = plies if end.ply is None else end.ply
    return Outcome(
        kind=end.kind, winner=end.winner, ply=ply, rule=end.rule, needs_claim=end.needs_claim
    )


def numbering_of(transcript: Transcript, replay: Replay) -> Numbering:
    """Returns how the score sheet numbers the plies.

    After a set-up, the written numbers are kept.
    """
    rules, moves = replay.rules, replay.moves
    if rules.book.FORM is not Form.PDN:
        return _number_lines(transcript, replay)
    gaps, fen = transcript.movetext().main.gaps, transcript.start_position()
    column = rules.first_slot(replay.start)
    first = first_mover(replay)
    (second,) = (side for side in rules.players if side != first)
    written = 0
    if fen is not None:
        written = sum(gap.missing for gap in gaps if gap.first < 0)
        if transcript.movetext().main.numbered < 0:
            written = 2 * (fen.move_number - 1)
    numbering = Numbering(
        _in_column(written, column), (second, first) if column else (first, second)
    )
    for index in sorted(set(moves.set_ups())):
        if index <= replay.reached:
            ply = index + 1 - _count_extra_jumps(replay, index)
            state = moves.set_up(index, ply - 1, replay.start)[0]
            jump = sum(gap.missing for gap in gaps if gap.first < index <= gap.last)
            slot = _in_column(numbering.slot(ply) + jump, rules.first_slot(state))
            restarts = (*numbering.restarts, (ply, slot))
            numbering = Numbering(numbering.first_slot, numbering.columns, restarts)
    has_pass = any(
        a.player == b.player and a.after is b.before for a, b in pairwise(replay.history)
    )
    if has_pass or missing_plies(transcript.movetext().main, fen is not None):
        return _follow_written_numbers(numbering, transcript, replay)
    return numbering


def _number_lines(transcript: Transcript, replay: Replay) -> Numbering:
    """Numbers the plies of a move list by their lines, some of which may be turns sat out."""
    numbers = {entry.start: entry.number for entry in transcript.entries() if entry.is_ply}
    foul = replay.fault and replay.fault.ply
    restarts, shift = [], 0
    for ply in (*replay.history, *([foul] if foul else [])):
        if numbers.get(ply.offset, ply.number + shift) != ply.number + shift:
            shift = numbers[ply.offset] - ply.number
            restarts.append((ply.number, numbers[ply.offset] - 1))
    return Numbering(restarts=tuple(restarts))


def _follow_written_numbers(
    counted: Numbering, transcript: Transcript, replay: Replay
) -> Numbering:
    """Gives each replayed ply the number that its entry has, and the column of its player."""
    fault, last = replay.fault, replay.plies
    if fault is not None:
        # A missing ply keeps its own place, so the numbers after it must not take that.
        last = fault.ply.number if fault.ply else (fault.ply_number or last + 1) - 1
    players = {ply.number: ply.player for ply in replay.history if ply.player}
    moves = (entry for entry in transcript.entries(counted) if entry.kind is EntryKind.MOVE)
    restarts, due = [], counted.first_slot
    for ply, entry in zip(range(1, last + 1), moves, strict=False):
        is_set_up = any(first == ply for first, _ in counted.restarts)
        column = counted.column(ply) if is_set_up else due % 2
        column = counted.columns.index(players[ply]) if ply in players else column
        slot = 2 * (entry.number - 1) + column
        if slot != due:
            restarts.append((ply, slot))
        due = slot + 1
    later = (restart for restart in counted.restarts if restart[0] > last)
    return evolve(counted, restarts=(*restarts, *later))


def name_of(player: str, tags: Mapping[str, str], book: RuleBook | None) -> str | None:
    """Returns the name of the person who plays a side, or None. The tag `P1` names the opener."""
    if book is not None and book.FORM is not Form.PDN:
        return player
    is_first = player == ("white" if book is None else book.opener)
    return tags.get(player.title(), tags.get("P1" if is_first else "P2"))


def describe_player(player: str, tags: Mapping[str, str], book: RuleBook) -> Words | str:
    """Returns a player as a sentence names them: `Fuller (White)`, `White`, or a list's name."""
    if book.FORM is not Form.PDN:
        return player
    name = (name_of(player, tags, book) or "").strip()
    if name in _NO_NAME:
        return side_name(player)
    return Message("{name} ({side})", name=name[:100], side=side_name(player))


def _in_column(slot: int, column: int) -> int:
    return max(0, slot) // 2 * 2 + column


def first_mover(replay: Replay) -> str:
    """Returns the player who makes the first written move, or else the one who is to move."""
    rules, first = replay.rules, None
    if len(replay.moves):
        first = rules.mover(replay.start, replay.moves.written(0, None).move)
    return first or rules.turn(replay.start) or rules.players[0]


def _count_extra_jumps(replay: Replay, index: int) -> int:
    """Returns how many written moves before `index` are further jumps of an earlier capture."""
    offset = replay.moves.written(index - 1, None).offset if index else -1
    return sum(ply.width - 1 for ply in replay.history if ply.offset <= offset)
