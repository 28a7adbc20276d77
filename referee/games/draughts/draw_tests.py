"""Explains the draw counters: the first draw of a game, and how near each rule is to one."""

from collections.abc import Sequence

from referee.games.draughts.board import Board
from referee.games.draughts.book import Book
from referee.games.draughts.draws import Count
from referee.games.draughts.forced_wins import (
    HORIZON,
    find_winning_line,
    find_winning_side,
    is_exact,
)
from referee.games.draughts.spelling import spell_move
from referee.games.draughts.state import Drawn
from referee.games.protocol import DrawTest, Ending
from referee.model.kinds import OutcomeKind
from referee.model.messages import Message, Moment, Plural, Series, Words, ply_count
from referee.rules.geometry import Naming

_MOST_MOMENTS = 6
_CANNOT_TELL = Message(
    "no forced win is found within {moves}, and the search cannot tell whether there is a longer "
    "one: it is for the stronger side to show it",
    moves=Plural("{count} move", "{count} moves", HORIZON),
)


def describe_draw(book: Book, drawn: Drawn) -> Ending:
    """Returns the ending for a draw that the counters recorded, with words on how it arose."""
    if drawn.rule == "repetition":
        detail = Message("the same position stood {moments}", moments=_word_moments(drawn.plies))
    else:
        detail = Message(
            "the count began {first} and ran out {last}",
            first=Moment(drawn.plies[0]),
            last=Moment(drawn.ply),
        )
        if drawn.carried:
            detail = Message(
                "{count}, after {plies} that the FEN counts",
                count=detail,
                plies=ply_count(drawn.carried),
            )
    if drawn.is_open:
        detail = Message("{count}; {search}", count=detail, search=_CANNOT_TELL)
    needs_claim = book.draws[drawn.rule].claim or drawn.is_open
    return Ending(OutcomeKind.DRAW, None, drawn.rule, detail, needs_claim, drawn.ply, drawn.is_open)


def list_draw_tests(book: Book, naming: Naming, board: Board) -> list[DrawTest]:
    """Returns how near this position is to a draw, by repetition and by each running count."""
    rules = board.tables.draws
    tests = [_test_repetition(book, board)] if rules.occurrences else []
    # While there are only men the counters are not updated, so their values are stale.
    is_counting = board.kings != 0 or board.tables.draws_without_kings
    for index, count in enumerate(rules.counts):
        since = board.watch().since(index) if is_counting else -1
        if since >= 0 or count.rule == "king-moves":
            tests.append(
                _test_count(book, naming, board, count, since, board.watch().carried(index))
            )
    return tests


def _test_repetition(book: Book, board: Board) -> DrawTest:
    plies, needed = board.watch().repeats(board.ply), board.tables.draws.occurrences
    words = Message(
        "this position has stood {times} of the {needed} needed: {moments}",
        times=Plural("{count} time", "{count} times", len(plies)),
        needed=needed,
        moments=_word_moments(plies),
    )
    needs_claim = book.draws["repetition"].claim
    return DrawTest(
        "repetition", len(plies) >= needed, len(plies), needed, tuple(plies), words, needs_claim
    )


def _test_count(
    book: Book, naming: Naming, board: Board, count: Count, since: int, carried: int
) -> DrawTest:
    """Returns how far a count has run, and whether it is a draw once its exceptions are applied."""
    value = board.ply - since + carried if since >= 0 else 0
    needed = count.length(board.own, board.enemy, value)
    words: Words = Message(
        "the count stands at {value} of {needed}", value=value, needed=ply_count(needed)
    )
    if since >= 0:
        words = Message("{count}, and began {moment}", count=words, moment=Moment(since))
    if value < needed:
        words = Message("{count}; {plies} lacking", count=words, plies=ply_count(needed - value))
    is_met = since >= 0 and value >= needed
    if count.unless_capture and board.is_capture_coming():
        is_met = False
        words = Message("{count}, but a capture is on or cannot be avoided", count=words)
    line: tuple[str, ...] = ()
    is_open = False
    if is_met and count.unless_winning:
        line = _spell_winning_line(naming, board)
        is_open = not (line or is_exact(board.tables, board.state()))
        is_met = not (line or is_open)
        words = Message("{count}; {search}", count=words, search=_word_search(line, is_open))
    plies, needs_claim = (since,) if since >= 0 else (), book.draws[count.rule].claim
    return DrawTest(count.rule, is_met, value, needed, plies, words, needs_claim, line, is_open)


def _spell_winning_line(naming: Naming, board: Board) -> tuple[str, ...]:
    side = find_winning_side(board.tables, board.state())
    moves = [] if side is None else find_winning_line(board.tables, board.state(), side)
    return tuple(spell_move(naming, move) for move in moves)


def _word_search(line: Sequence[str], is_open: bool) -> Words:
    """Words the result of the search for a forced win."""
    if line:
        return Message("but the position is won by force, as in {line}", line=" ".join(line))
    return _CANNOT_TELL if is_open else Message("a full search finds no forced win")


def _word_moments(plies: Sequence[int]) -> Words:
    """Words the last few of these plies as moments of the game. No rule needs more of them."""
    return Series(tuple(map(Moment, plies[-_MOST_MOMENTS:])), "; ")
