"""What the draw counters say, in words."""

from referee.games.draughts.board import Board
from referee.games.draughts.book import Book
from referee.games.draughts.draws import Count
from referee.games.draughts.state import Drawn
from referee.games.protocol import DrawTest, Ending
from referee.model.kinds import OutcomeKind
from referee.model.messages import Message, Plural, Words, and_list, ply_count


def first_draw(book: Book, drawn: Drawn) -> Ending:
    if drawn.rule == "repetition":
        detail = Message("the same position stood after plies {plies}", plies=and_list(drawn.plies))
    else:
        detail = Message(
            "the count ran from ply {first} to ply {last}", first=drawn.plies[0], last=drawn.ply
        )
        if drawn.carried:
            detail = Message(
                "{count}, after {plies} that the FEN counts",
                count=detail,
                plies=ply_count(drawn.carried),
            )
    return Ending(
        OutcomeKind.DRAW, None, drawn.rule, detail, book.draws[drawn.rule].claim, drawn.ply
    )


def draw_tests(book: Book, board: Board) -> list[DrawTest]:
    rules = board.tables.draws
    tests = [_repetition(book, board)] if rules.occurrences else []
    # While there are only men the counters rest, and what they last held is out of date.
    is_counting = board.kings != 0 or board.tables.draws_without_kings
    for index, count in enumerate(rules.counts):
        since = board.watch().since(index) if is_counting else -1
        if since >= 0 or count.rule == "king-moves":
            tests.append(_count(book, board, count, since, board.watch().carried(index)))
    return tests


def _repetition(book: Book, board: Board) -> DrawTest:
    plies, needed = board.watch().repeats(board.ply), board.tables.draws.occurrences
    if len(plies) == 1:
        when = Message("after ply {ply}", ply=plies[0])
    else:
        when = Message("after plies {plies}", plies=and_list(plies))
    words = Message(
        "this position has stood {times} of the {needed} needed, {when}",
        times=Plural("{count} time", "{count} times", len(plies)),
        needed=needed,
        when=when,
    )
    needs_claim = book.draws["repetition"].claim
    return DrawTest(
        "repetition", len(plies) >= needed, len(plies), needed, tuple(plies), words, needs_claim
    )


def _count(book: Book, board: Board, count: Count, since: int, carried: int) -> DrawTest:
    value = board.ply - since + carried if since >= 0 else 0
    words: Words = Message(
        "the count stands at {value} of {needed}", value=value, needed=ply_count(count.plies)
    )
    if since >= 0:
        words = Message("{count}, since ply {ply}", count=words, ply=since)
    if value < count.plies:
        words = Message(
            "{count}; {plies} lacking", count=words, plies=ply_count(count.plies - value)
        )
    is_calm = not (count.unless_capture and board.is_capture_coming())
    if not is_calm:
        words = Message("{count}, but a capture is on or cannot be avoided", count=words)
    is_met = is_calm and since >= 0 and value >= count.plies
    plies = (since,) if since >= 0 else ()
    return DrawTest(
        count.rule, is_met, value, count.plies, plies, words, book.draws[count.rule].claim
    )
