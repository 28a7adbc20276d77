"""The checks that find what an arbiter must look at in one event."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from referee.judging.identity import Conflict, result_key
from referee.model.kinds import Status
from referee.model.messages import Message, Plural, Series, Words, and_list, game_count
from referee.notation.results import is_graded, plus_draw_sign, read_score
from referee.tournaments.event import EventFinding, MeetingKind, Pairing
from referee.tournaments.meetings import EventGame

_MOST_QUOTED_CHARACTERS = 60


def name_players(game: Pairing) -> Words:
    """Returns the game's players as words, such as `Player A – Player B`."""
    return Series(game.players, " – ")


def is_disputed(group: Sequence[Pairing]) -> bool:
    """Returns whether the records of one game give different points, and none has a ruling."""
    if any(game.ruling for game in group):
        return False
    grades = {grade_of(game.written_score) for game in group} - {None}
    return len(grades) > 1 or len({game.fared for game in group if game.fared}) > 1


def grade_of(result: str) -> object:
    """Returns a graded result's score or a plus draw's sign, or None for any other result."""
    return read_score(result) if is_graded(result) else plus_draw_sign(result) or None


def check_copies(copies: Sequence[Pairing], are_versions: bool) -> Iterator[EventFinding]:
    """Yields the findings on a game with several records. If they `are_versions`, moves differ."""
    if len(copies) < 2:
        return
    game, times = name_players(copies[0]), Plural("{count} time", "{count} times", len(copies))
    message = Message("{game} is entered {times}, and counts once", game=game, times=times)
    if are_versions:
        message = Message("{reason}; {doubt}", reason=message, doubt=Message("the moves differ"))
    yield EventFinding("duplicate-game", message, tuple(copies))
    yield from _find_conflicting_results(copies)


def report_same_moves(games: Sequence[Pairing], conflict: Conflict) -> Iterator[EventFinding]:
    """Yields the findings on games that all count, although they have the same moves."""
    names = and_list(map(name_players, games))
    message = Message("the same moves are entered for different players: {games}", games=names)
    if conflict is Conflict.OCCASION:
        message = Message(
            "{game} has the same moves on {occasions}, and each counts",
            game=name_players(games[0]),
            occasions=Plural("{count} occasion", "{count} occasions", len(games)),
        )
    yield EventFinding("duplicate-game", message, tuple(games))
    if conflict is Conflict.PLAYERS:
        yield from _find_conflicting_results(games)


def _find_conflicting_results(records: Sequence[Pairing]) -> Iterator[EventFinding]:
    """Yields a finding if the records give different results."""
    recorded = {result_key(each.recorded): each.recorded for each in records}
    recorded.pop("", None)
    graded = {grade_of(each.recorded or ""): each.recorded for each in records}
    graded.pop(None, None)
    if len(recorded) > 1 or len(graded) > 1:
        written = dict.fromkeys([*recorded.values(), *graded.values()])
        game, results = name_players(records[0]), and_list(written)
        message = Message("{game} is recorded as {results}", game=game, results=results)
        yield EventFinding("conflicting-results", message, tuple(records))


def find_double_pairings(event_games: Sequence[EventGame]) -> Iterator[EventFinding]:
    """Yields a finding for each player who has both seats of a game, or two games in a round."""
    seated: dict[tuple[str, str], list[EventGame]] = defaultdict(list)
    for event_game in event_games:
        game = event_game.pairing
        if len(set(game.entrants)) < len(game.entrants):
            message = Message("{player} is named as both players", player=game.entrants[0])
            yield EventFinding("paired-twice", message, (game,))
        if round := event_game.slot.match or event_game.slot.round:
            for player in dict.fromkeys(event_game.pairing.entrants):
                seated[round, player].append(event_game)
    for (round, player), found in seated.items():
        games = tuple(event_game.pairing for event_game in found)
        if len(games) > 1 and not _is_one_match(found):
            message = Message(
                "{player} has {games} in round {round}",
                player=player,
                games=game_count(len(games)),
                round=round,
            )
            yield EventFinding("paired-twice", message, games)


def _is_one_match(event_games: Sequence[EventGame]) -> bool:
    """Returns whether the games are one pair's match, with no number repeated for one White."""
    pairs = {frozenset(event_game.pairing.players) for event_game in event_games}
    numbered = [
        (e.slot.round, e.pairing.players) for e in event_games if e.slot.round != e.slot.match
    ]
    is_match = event_games[0].slot.match is not None
    return is_match and len(pairs) == 1 and len(set(numbered)) == len(numbered)


def find_illegal_games(records: Sequence[Pairing]) -> Iterator[EventFinding]:
    """Yields a finding for each record that is illegal or cannot be judged."""
    for record in records:
        if record.fault is None:
            continue
        facts = {"game": name_players(record), "fault": record.fault}
        if record.status is Status.ILLEGAL:
            message = Message("{game} is illegal: {fault}", **facts)
        else:
            message = Message("{game} cannot be judged: {fault}", **facts)
        yield EventFinding("illegal-game", message, (record,))


def find_unread_results(games: Sequence[Pairing]) -> Iterator[EventFinding]:
    for game in games:
        if game.unread_result is not None:
            message = Message(
                "{game} has the result {result!r}, which cannot be read and gives no points",
                game=name_players(game),
                result=game.unread_result[:_MOST_QUOTED_CHARACTERS],
            )
            yield EventFinding("unread-result", message, (game,))


def find_open_endings(games: Sequence[Pairing]) -> Iterator[EventFinding]:
    """Yields a finding for each game whose result depends on a search that did not finish."""
    for game in games:
        if game.question is not None:
            message = Message("{label}: {value}", label=name_players(game), value=game.question)
            yield EventFinding("open-ending", message, (game,))


def check_match(match: Sequence[Pairing], by_match: bool) -> Iterator[EventFinding]:
    """Yields the findings on one match between two players.

    Its games are taken two at a time. Both must have the same opening and, if the event is scored
    `by_match`, opposite colours.
    """
    first = match[0]
    if by_match and len(match) == 1 and first.kind is MeetingKind.PLAYED:
        message = Message("the match {game} has only one game", game=name_players(first))
        yield EventFinding("match-mismatch", message, (first,))
    for one, other in zip(match[::2], match[1::2], strict=False):
        if one.kind is not MeetingKind.PLAYED or other.kind is not MeetingKind.PLAYED:
            continue
        game = name_players(one)
        if by_match and one.players == other.players:
            message = Message("the colours are not reversed in the match {game}", game=game)
            yield EventFinding("match-mismatch", message, (one, other))
        if one.openings and other.openings and not one.openings & other.openings:
            message = Message(
                "the games of the match {game} have different openings: {one} and {other} of the "
                "deck",
                game=game,
                one=min(one.openings),
                other=min(other.openings),
            )
            yield EventFinding("match-mismatch", message, (one, other))


def find_unballoted_games(games: Sequence[Pairing]) -> Iterator[EventFinding]:
    """Yields a finding for each game that starts from none of the deck's openings."""
    for game in games:
        if game.openings is not None and not game.openings:
            message = Message(
                "{game} starts from none of the deck's openings", game=name_players(game)
            )
            yield EventFinding("ballot", message, (game,))


def find_ruling_conflicts(records: Sequence[Pairing]) -> Iterator[EventFinding]:
    """Yields a finding for each game on which two arbiters have ruled differently."""
    conflicts = {record.ruling_conflict: record for record in records if record.ruling_conflict}
    for words, record in conflicts.items():
        message = Message("{label}: {value}", label=name_players(record), value=words)
        yield EventFinding("ruling-conflict", message, (record,))


def find_early_draws(
    games: Sequence[Pairing], min_draw_moves: int | None
) -> Iterator[EventFinding]:
    """Yields a finding for each draw agreed before `min_draw_moves`, or the rule book's minimum."""
    for game in games:
        least = game.min_draw_moves if min_draw_moves is None else min_draw_moves
        if game.agreed_after is not None and game.agreed_after < least:
            message = Message(
                "{game} was drawn after {moves} each, and the minimum is {least}",
                game=name_players(game),
                moves=Plural("{count} move", "{count} moves", game.agreed_after),
                least=least,
            )
            yield EventFinding("early-draw", message, (game,))
