"""Each player's games or matches with their points, and the games that are missing."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import comb
from typing import NamedTuple

from referee.model.messages import Message, Plural, Series, Words, and_list
from referee.model.names import is_bye
from referee.tournaments.event import Meeting, MeetingKind, Pairing
from referee.tournaments.regulations import Fared, Points, total
from referee.tournaments.rounds import Slot, round_order

Meetings = Mapping[str, Sequence[Meeting]]
_MOST_NAMED = 5


class EventGame(NamedTuple):
    """One game of the event, however many records it has. It counts unless `why_uncounted`."""

    pairing: Pairing
    slot: Slot
    why_uncounted: Words | None

    def fared(self, player: str) -> Fared | None:
        return (
            None if self.why_uncounted else self.pairing.fared[self.pairing.players.index(player)]
        )

    def points(self, player: str, points: Points) -> float | None:
        fared = self.fared(player)
        return None if fared is None else points.of(fared)


def matches_of(event_games: Sequence[EventGame]) -> list[list[EventGame]]:
    """The games that the same players have under one round, in the order of their numbers."""
    matches: dict[tuple[str | None, frozenset[str]], list[EventGame]] = defaultdict(list)
    for event_game in event_games:
        if event_game.slot.match is not None:
            matches[event_game.slot.match, frozenset(event_game.pairing.players)].append(event_game)
    return [sorted(match, key=lambda e: round_order(e.slot.round)) for match in matches.values()]


def game_meetings(event_games: Sequence[EventGame], points: Points) -> Meetings:
    meetings = defaultdict(list)
    for event_game in event_games:
        game, slot = event_game.pairing, event_game.slot
        for player in dict.fromkeys(game.entrants):
            meeting = Meeting(
                round=slot.round,
                board=slot.board,
                kind=game.kind,
                opponents=_opponents(game, player),
                fared=event_game.fared(player),
                points=event_game.points(player, points),
                games=(game,),
                points_by_game=(event_game.points(player, points),),
            )
            meetings[player].append(meeting)
    return dict(meetings)


def match_meetings(
    event_games: Sequence[EventGame], points: Points, game_points: Points
) -> Meetings:
    """A match scores by the sum of its games, once each of them has a result."""
    meetings = defaultdict(list)
    for match in matches_of(event_games):
        games = tuple(event_game.pairing for event_game in match)
        by_game = {p: tuple(e.points(p, game_points) for e in match) for p in games[0].players}
        sums = {player: total(filter(None, scored)) for player, scored in by_game.items()}
        is_over = not any(event_game.why_uncounted for event_game in match)
        is_played = any(game.kind is MeetingKind.PLAYED for game in games)
        for player in dict.fromkeys(games[0].entrants):
            fared = _fared_in_match(sums, player) if is_over else None
            meeting = Meeting(
                round=match[0].slot.match or "",
                board=None,
                kind=MeetingKind.PLAYED if is_played else games[0].kind,
                opponents=_opponents(games[0], player),
                fared=fared,
                points=None if fared is None else points.of(fared),
                game_points=sums[player],
                games=games,
                points_by_game=by_game[player],
            )
            meetings[player].append(meeting)
    return dict(meetings)


def _opponents(game: Pairing, player: str) -> tuple[str, ...]:
    others = list(game.players)
    others.remove(player)
    return tuple(name for name in others if not is_bye(name))


def _fared_in_match(sums: Mapping[str, float], player: str) -> Fared:
    best = max(sums.values())
    # If nobody has scored, every game was lost for both.
    if sums[player] < best or best == 0:
        return Fared.LOST
    return Fared.DREW if list(sums.values()).count(best) > 1 else Fared.WON


def times_met(meetings: Meetings) -> Counter[frozenset[str]]:
    """How often each pair of players has met, with or without a result."""
    return Counter(
        frozenset((player, other))
        for player, met in meetings.items()
        for meeting in met
        for other in meeting.opponents
        if other in meetings and player < other
    )


def missing_games(meetings: Meetings) -> Words | None:
    """Says who has fewer results than the event gives each player. None if nobody has."""
    due = _results_due(meetings)
    results = {p: sum(m.points is not None for m in met) for p, met in meetings.items()}
    short = [p for p, met in meetings.items() if results[p] < max(due, len(met))]
    if not short:
        return None
    short.sort(key=lambda player: (results[player], player))
    named: list[object] = [
        Series((player, f"({results[player]}/{max(due, len(meetings[player]))})"))
        for player in short[:_MOST_NAMED]
    ]
    if len(short) > _MOST_NAMED:
        named.append(Plural("{count} other", "{count} others", len(short) - _MOST_NAMED))
    return Message("results are missing for {players}", players=and_list(named))


def _results_due(meetings: Meetings) -> int:
    """How many results each player should have by now."""
    rounds = {meeting.round for met in meetings.values() for meeting in met}
    counts = Counter(map(len, meetings.values()))
    pairs = times_met(meetings)
    if len(meetings) > 2 and len(pairs) == comb(len(meetings), 2) and len({*pairs.values()}) == 1:
        # A whole round robin, in which the odd player out needs no record of a bye.
        return min(counts)
    if "" in rounds or not rounds:
        return max(counts, default=0)
    return max(len(rounds) + _skipped_rounds(rounds), counts.most_common(1)[0][0])


def _skipped_rounds(rounds: set[str]) -> int:
    """How many round numbers below the highest have no game."""
    firsts = (round.partition(".")[0] for round in rounds)
    numbers = {int(first) for first in firsts if first.isdecimal()} - {0}
    return max(numbers, default=0) - len(numbers)
