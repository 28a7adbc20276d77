"""Finds a move that may have been played, in text that the reader passed over.

Comments in braces are never searched, nor is a parenthesis after which the main line goes on.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby, islice, zip_longest
from typing import Any, NamedTuple

from referee.games.plies import Objection, Replay, WrittenMove
from referee.games.protocol import AnyRules
from referee.games.replay import object_to_move
from referee.judging.replaying import replay_under, try_replay
from referee.model import limits
from referee.model.errors import Unreadable
from referee.model.kinds import Form, Severity
from referee.model.messages import Message, Words
from referee.notation.mentions import Mention, find_mentions, has_ordinal, has_words
from referee.notation.movelist import restore_events
from referee.notation.no_game import diagnose_move_list
from referee.notation.pdn.moves import NO_SIGN, OFFSET_SHIFT, Written, goes_on_jumping, is_partial
from referee.notation.remarks import Passage
from referee.notation.results import SAYS_NOTHING
from referee.notation.transcript import Transcript

# The fouls of a move that does not start from a piece of the side to move.
_NOT_THE_MOVERS = ("no-piece", "wrong-turn", "game-over")
# A remark's later moves are tried in the positions that its latest moves lead to.
_MOST_POSITIONS = 12
_MOST_REPLAYS = 100
# A number within so many plies of the one that is due is a move number, and no square.
_NEAR = 2


def find_unread_move(transcript: Transcript, replay: Replay, seconds: float) -> Objection | None:
    """Returns an error if a game that replays may have a move that was played and not read.

    That move must be illegible or a foul, unless no move at all was read.
    """
    is_pdn = transcript.form is Form.PDN
    illegible = transcript.movetext().illegible_last_move() if is_pdn else -1
    if illegible >= 0:
        message = Message("the last move is illegible")
        return _make_error("illegible-move", message, illegible, replay.plies + 1)
    foul = next(
        (_find_fouls_in_pdn if is_pdn else _find_fouls_in_list)(transcript, replay, seconds), None
    )
    if foul is not None and foul.ply is not None:
        message = Message(
            "{move} was passed over as a remark, but if it was played it is a foul: {reason}. "
            "Write it as a move, or put the remark in {{braces}}",
            move=foul.ply.text,
            reason=foul.message,
        )
        return _make_error("move-skipped", message, foul.ply.offset, foul.ply.number)
    misplaced = None if len(replay.moves) else _find_misplaced_game(transcript, replay)
    return misplaced or (_find_foul_in_tags(transcript, replay, seconds) if is_pdn else None)


def find_loss_before_foul(transcript: Transcript, replay: Replay) -> int | None:
    """Returns the offset of skipped moves, or of a `*`, that may have caused the replay's foul.

    They may if the game replays past the foul with those moves played, or with a new game begun at
    the `*`. A later move number rules that out, unless the numbers jump before it.
    """
    assert replay.fault is not None and replay.fault.ply is not None
    foul, rules, movetext = replay.fault.ply, replay.rules, transcript.movetext()
    text = movetext.text
    bare = [Passage(a, b) for _, a, b in movetext.aside_spans if not _is_remark(text[a:b])]
    passages = sorted({*transcript.header.passed_over, *movetext.passed_over, *bare})
    starts = [passage.start for passage in passages]
    if min([*starts, *movetext.stars], default=foul.offset) >= foul.offset:
        return None
    if len(replay.history) < replay.plies:
        replay = replay_under(transcript, rules.book, history=True)
    search = _Search(transcript, rules)
    jumps = [-1, *(gap.offset for gap in movetext.main.gaps)]
    labels = {entry.start: entry.label.start for entry in transcript.entries() if entry.label}
    rivals: list[tuple[int, Any]] = []
    after = 0
    for ply in [*replay.history[: replay.plies], foul]:
        skipped = passages[bisect_left(starts, after) : bisect_left(starts, ply.offset)]
        mentions = search.mentions(skipped) if skipped else []
        rivals += _play_mentions(rules, [ply.before, *(state for _, state in rivals)], mentions)
        rivals += [(star, replay.start) for star in movetext.stars if after <= star < ply.offset]
        label, after = labels.get(ply.offset, -1), ply.offset
        jump = jumps[bisect_right(jumps, label) - 1]
        rivals = [
            (offset, state)
            for offset, before in rivals
            if not jump <= offset < label
            for _, state in rules.successors(before, ply.move)
        ][-_MOST_POSITIONS:]
    return rivals[0][0] if rivals else None


def _is_remark(aside: str) -> bool:
    """Returns whether the aside is one parenthesis with words. Any other may hold played moves."""
    return aside.rfind("(") == 0 and has_words(aside)


def _play_mentions(
    rules: AnyRules, starts: list[Any], mentions: list[Mention]
) -> Iterator[tuple[int, Any]]:
    """Yields each mention's offset and position, if it is legal at a start or after others."""
    reached: list[Any] = []
    for mention in mentions:
        for before in [*reached, *starts]:
            for _, state in rules.successors(before, mention.move):
                reached = [state, *reached][:_MOST_POSITIONS]
                yield mention.move.offset, state


def _make_error(rule: str, message: Words, offset: int, ply: int) -> Objection:
    return Objection(Severity.ERROR, rule, message, offset=offset, ply_number=ply)


def _find_misplaced_game(transcript: Transcript, replay: Replay) -> Objection | None:
    """Returns an error if a record with no moves has a game in a tag, a value or skipped text."""
    header, is_pdn = transcript.header, transcript.form is Form.PDN
    for name, value, offset in [*header.other_moves, *header.free_values()]:
        if _holds_a_game(value, replay) if is_pdn else _holds_events(value, replay.rules):
            message = Message(
                "the record has no moves, but {name} seems to hold some. "
                'Write them after the tags, or in JSON as "moves"',
                name=name[:40],
            )
            return _make_error("doubtful-reading", message, offset, 1)
    passages = [*header.passed_over, *transcript.movetext().passed_over] if is_pdn else []
    # A problem's solution may stand in parentheses.
    spans = sorted((start, end) for start, end, is_aside in passages if not is_aside)
    skipped = "\n".join(header.text[start:end] for start, end in spans)
    error = diagnose_move_list(skipped)
    if error is not None:
        return _make_error(error.rule, error.message, spans[0][0], 1)
    has_prose = is_pdn and transcript.movetext().main.prose >= 0
    prose = [passage for passage in passages if passage.start >= header.body and has_prose]
    has_squares = any(find_mentions(header.text, sorted(prose)))
    # Lines of words may be the events of a move list whose Game tag is misspelt.
    lines = [line for start, end, _ in prose for line in header.text[start:end].splitlines()]
    is_open = (transcript.recorded_result() or "") in SAYS_NOTHING and "FEN" not in header.tags
    may_be_list = is_open and sum(map(has_words, lines)) > 1
    if not (has_squares or may_be_list or _holds_a_game(skipped, replay)):
        return None
    message = Message(
        "the record has no moves, but text that was passed over seems to hold some. "
        "Write them as moves, or put the remark in {{braces}}"
    )
    return _make_error("doubtful-reading", message, spans[0][0], 1)


def _find_foul_in_tags(transcript: Transcript, replay: Replay, seconds: float) -> Objection | None:
    """Returns an error if a tag or a JSON value that is named for moves holds a foul.

    The value is harmless if it repeats moves of the game, or is a legal line from one of its
    positions. A single move must be legal as the next move, or in place of the last.
    """
    rules, values = replay.rules, transcript.header.other_moves
    # Beside a position with no moves, `lastMove` is the move that led to it.
    if not values or (replay.plies == 0 and "FEN" in transcript.tags):
        return None
    if len(replay.history) < replay.plies:
        replay = replay_under(transcript, rules.book, True, seconds)
    positions = [*(ply.before for ply in replay.history), replay.final]
    played = [ply.move.squares for ply in replay.history]
    ends = {(squares[0], squares[-1]) for squares in played}
    for name, value, offset in values:
        moves = _read_moves_in_value(value, transcript, rules)
        if all((move.squares[0], move.squares[-1]) in ends for move in moves):
            continue
        if len(moves) == 1 and played and moves[0].squares[-1] == played[-1][-1]:
            continue  # Some sites give only the last jump of a capture.
        states = positions if len(moves) > 1 else positions[-2:]
        for move in moves:
            states = [state for before in states for _, state in rules.successors(before, move)]
            del states[:-_MOST_POSITIONS]
            if not states:
                message = Message(
                    "{name} holds {move}, which would be a foul. "
                    "Write it among the moves if it was played, and otherwise remove it",
                    name=name[:40],
                    move=str(move),
                )
                return _make_error("doubtful-reading", message, offset, replay.plies + 1)
    return None


def _read_moves_in_value(value: str, transcript: Transcript, rules: AnyRules) -> list[Written]:
    """Returns the moves on this board that the value mentions, with a capture's jumps joined."""
    assert rules.naming is not None
    mentions = list(islice(find_mentions(value, [Passage(0, len(value))]), limits.PLIES))
    moves: list[Written] = []
    # In a bare list of squares, every second pair spans two moves.
    for mention in [each for each in mentions if each.is_spelled] or mentions[::2]:
        move = mention.move
        if transcript.from_zero is not None:
            move.squares = list(map(transcript.from_zero.usual, move.squares))
        if moves and goes_on_jumping(moves[-1], move):
            moves[-1].squares += move.squares[1:]
        elif all(is_partial(code) or rules.naming.cells[code] >= 0 for code in move.squares):
            moves.append(move)
    return moves


def _holds_a_game(text: str, replay: Replay) -> bool:
    """Returns whether the text has a numbered first move, only moves, or a move and its reply."""
    rules, start = replay.rules, replay.final
    mentions = list(islice(find_mentions(text, [Passage(0, len(text))]), limits.PLIES))
    signed = [mention for mention in mentions if mention.is_spelled and mention.move.sign]
    if any(mention.ply == 0 for mention in signed):
        return True
    if signed and not has_words(text):
        return len(signed) > 1 or bool(rules.successors(start, signed[0].move))
    return len({rules.turn(state) for _, state in _play_mentions(rules, [start], mentions)}) > 1


def _holds_events(text: str, rules: AnyRules) -> bool:
    return any(_is_event(rules, line) for line in re.split(r'[",;\n]', text)[:_MOST_REPLAYS])


def _find_fouls_in_list(
    transcript: Transcript, replay: Replay, seconds: float
) -> Iterator[Objection]:
    """Yields the fouls that a move list has if its passed-over events are played."""
    book, is_event = replay.rules.book, partial(_is_event, replay.rules)
    texts = restore_events(transcript.header, transcript.move_list().passed_over, is_event)
    for text in islice(texts, _MOST_REPLAYS):
        restored = Transcript(transcript.record)
        restored.header.text, restored.header.body = text, 0
        played = try_replay(restored, book, seconds)
        if played is not None and played.fault is not None and played.fault.ply is not None:
            yield played.fault
    if next(texts, None) is not None:
        raise _too_many_remarks(_MOST_REPLAYS)


def _too_many_remarks(most: int) -> Unreadable:
    message = Message("over {most} remarks read as moves: put them in {{braces}}", most=most)
    return Unreadable("limit", message)


def _is_event(rules: AnyRules, line: str) -> bool:
    try:
        rules.parse(line)
    except Unreadable:
        return False
    return True


class _Position(NamedTuple):
    """A position that a remark may speak of, and the ply that is due there by the move numbers.

    `is_ahead` is true if the game has reached it, or would by playing the remark's moves.
    """

    state: Any
    plies: int
    due: int
    is_ahead: bool


def _find_fouls_in_pdn(
    transcript: Transcript, replay: Replay, seconds: float
) -> Iterator[Objection]:
    """Yields the fouls that the passages may hold, at each place in the game."""
    movetext, rules = transcript.movetext(), replay.rules
    main, search = movetext.main, _Search(transcript, rules)
    passages = sorted({*transcript.header.passed_over, *movetext.passed_over})
    places = groupby(passages, lambda each: bisect_left(main.moves, each.start << OFFSET_SHIFT))
    by_place = [found for _, place in places if (found := search.mentions(list(place)))]
    if sum(map(len, by_place)) > limits.PLIES:
        raise _too_many_remarks(limits.PLIES)
    if by_place and len(replay.history) < replay.plies:
        replay = replay_under(transcript, rules.book, True, seconds)
    history = replay.history
    offsets = [ply.offset for ply in history]
    for mentions in by_place:
        at = mentions[0].move.offset
        plies = bisect_left(offsets, at)
        is_last = plies == len(history)
        state = replay.final if is_last else history[plies].before
        # The numbers before a remark and those after it differ if they jump there.
        dues = {main.due_before(at), main.due_before(at if is_last else offsets[plies])}
        positions = [_Position(state, plies, due, True) for due in sorted(dues)]
        if plies > 0:
            positions.append(_Position(history[plies - 1].before, plies - 1, min(dues) - 1, False))
        yield from search.fouls(mentions, positions)


class _Search:
    """Tries the mentions in one game's passages as its next move."""

    def __init__(self, transcript: Transcript, rules: AnyRules) -> None:
        assert rules.naming is not None
        self._transcript = transcript
        self._movetext = transcript.movetext()
        self._rules = rules
        self._naming = rules.naming
        self._has_unsigned_moves = any(move & NO_SIGN for move in self._movetext.main.moves)
        self._is_worded: dict[Passage, bool] = {}

    def mentions(self, passages: list[Passage]) -> list[Mention]:
        """Returns the mentions in the passages at one place that may be moves of this game."""
        text, from_zero = self._movetext.text, self._transcript.from_zero
        self._is_worded |= {each: has_words(text[each.start : each.end]) for each in passages}
        is_numeric = self._transcript.is_algebraic() is False
        found = list(islice(find_mentions(text, passages, is_numeric), limits.PLIES + 1))
        if from_zero is not None:
            for mention in found:
                mention.move.squares = list(map(from_zero.usual, mention.move.squares))
        return [mention for mention in found if self._may_be_move(mention)]

    def fouls(self, mentions: Sequence[Mention], known: list[_Position]) -> Iterator[Objection]:
        """Yields the fouls among the mentions at one place.

        A mention is no foul if it is legal where the remark may mean it: as the next move, in place
        of the last move, or after the remark's earlier moves.
        """
        reached: list[_Position] = []
        explained = 0
        mentions = list(_without_move_numbers(mentions, known[0].due))
        for passage, group in groupby(mentions, lambda mention: mention.passage):
            for index, mention in enumerate(group):
                move = mention.move
                if move.offset < explained and not mention.is_spelled:
                    continue  # Its first square belongs to a legal move.
                meant, ahead = _positions_meant(mention, reached, known)
                after = [
                    _Position(state, each.plies + 1, each.due + 1, each.is_ahead)
                    for each in meant
                    for _, state in self._rules.successors(each.state, move)
                ]
                goes_back = not any(each.is_ahead for each in after or ahead)
                if index == 0 and goes_back and passage.is_aside and not self._is_worded[passage]:
                    break  # A variation on an earlier move.
                if after:
                    reached, explained = [*after, *reached][:_MOST_POSITIONS], mention.end
                    continue
                written = WrittenMove(move, str(move), move.offset)
                for each in ahead:
                    foul = object_to_move(self._rules, each.state, written, each.plies)
                    if foul.rule not in _NOT_THE_MOVERS or self._is_claimed(mention, each):
                        yield foul

    def _may_be_move(self, mention: Mention) -> bool:
        move, is_numbered = mention.move, mention.ply is not None
        if not all(is_partial(code) or self._naming.cells[code] >= 0 for code in move.squares):
            return False
        if move.is_bare_capture:
            return is_numbered and not self._movetext.main.is_algebraic()
        if has_ordinal(self._movetext.text, mention) and not self._is_on_a_line(move):
            return False
        if is_numbered or move.offset < self._transcript.header.body:
            return is_numbered
        if not 0 <= self._movetext.terminator_offset < move.offset or not move.is_numeric:
            return True
        # After the result, two numbers may well be a year or a score.
        if not move.sign and 18 <= move.squares[0] <= 20 and not self._has_unsigned_moves:
            return False
        return move.sign == "x" or not self._is_worded[mention.passage] or self._is_on_a_line(move)

    def _is_claimed(self, mention: Mention, position: _Position) -> bool:
        """Returns whether the mention stands as the next move would, and not as a threat."""
        passage, main = mention.passage, self._movetext.main
        if mention.ply is not None:
            return mention.ply == position.due
        if passage.is_aside:
            # After a game's only move, no number shows if `(19-23)` is a variation or the reply.
            return len(main.moves) == 1 and not self._is_worded[passage]
        is_closing = passage.start == main.prose and self._is_on_a_line(mention.move)
        return is_closing or (mention.is_spelled and not self._is_worded[passage])

    def _is_on_a_line(self, move: Written) -> bool:
        """Returns whether the move's first two squares share a diagonal or a file."""
        if move.is_abbreviated:
            return True
        naming = self._naming
        start, end = (naming.grid.places[naming.cells[code]] for code in move.squares[:2])
        files, ranks = abs(start[0] - end[0]), abs(start[1] - end[1])
        return ranks > 0 and files in (0, ranks)


def _without_move_numbers(mentions: Sequence[Mention], due: int) -> Iterator[Mention]:
    """Yields the mentions, but no pair that takes in the next one's number if that is near."""
    for mention, following in zip_longest(mentions, mentions[1:]):
        ply = None if following is None or mention.is_spelled else following.ply
        if ply is None or abs(ply - due) > _NEAR or ply // 2 + 1 not in mention.move.squares:
            yield mention


def _positions_meant(
    mention: Mention, reached: list[_Position], known: list[_Position]
) -> tuple[list[_Position], list[_Position]]:
    """Returns the positions that the mention may speak of, and those where it may be next."""
    meant = [each for each in [*reached, *known] if mention.ply in (None, each.due)]
    ahead = [each for each in meant if each.is_ahead]
    if mention.ply is None:
        return meant, ahead
    if ahead:
        return meant if mention.goes_on else ahead, ahead
    # Some sheets number a reply as `4.`, and not as `4...`.
    ahead = [each for each in known if each.is_ahead and each.due == mention.ply + 1]
    return [*meant, *ahead] if mention.ply % 2 == 0 else meant, ahead
