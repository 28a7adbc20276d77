"""Each player's games or matches with their points, and the games that are missing."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import comb
from typing import NamedTuple

from referee.model.messages import Message, Plural, Series, Words, and_list
from referee.model.names import is_bye
from referee.notation.results import is_graded, plus_draw_sign, read_score
from referee.tournaments.event import Meeting, MeetingKind, Pairing
from referee.tournaments.regulations import Fared, Points, sum_points
from referee.tournaments.rounds import Slot, round_order

Meetings = Mapping[str, Sequence[Meeting]]
_MOST_NAMED = 5


class Scale(NamedTuple):
    """What an event's games score. If it `is_graded`, a game scores what its result says."""

    points: Points
    is_graded: bool = False

    def score(self, game: Pairing) -> tuple[float, ...]:
        """Returns each player's points in the game, or an empty tuple if no result stands."""
        written = read_score(game.written_score) if self.is_graded and game.fared else ()
        # Among scores that add up to 2, `1-0` is only another way to write `2-0`.
        is_halved = sum(written) == 1 and self.points.win == 2 and not is_graded(game.written_score)
        if written and not is_halved:
            return tuple(sum_points([points]) for points in written)
        return tuple(map(self.points.of, game.fared))


def choose_scale(games: Sequence[Pairing]) -> Scale:
    """Returns the scale for an event whose arbiter gives no points.

    That is the rule book's scale for most of the games with moves. If any game has a graded score,
    a win with no score, such as a forfeit, gets the most that such a game gave out.
    """
    graded = [sum(read_score(g.written_score)) for g in games if is_graded(g.written_score)]
    if graded:
        return Scale(
            Points(sum_points([max(graded)]), sum_points([max(graded) / 2]), 0), is_graded=True
        )
    with_moves = [game for game in games if game.plies] or games
    return Scale(Counter(game.usual_points for game in with_moves).most_common(1)[0][0])


class EventGame(NamedTuple):
    """One game of the event, however many records it has.

    `why_uncounted` is None if the game counts, and then `scores` has each player's points.
    """

    pairing: Pairing
    slot: Slot
    why_uncounted: Words | None
    scores: tuple[float, ...]

    def fared(self, seat: int) -> Fared | None:
        return None if self.why_uncounted else self.pairing.fared[seat]

    def points(self, seat: int) -> float | None:
        return None if self.why_uncounted else self.scores[seat]

    def plus_draws(self, seat: int) -> int:
        """Returns 1 for a plus draw of the player in this seat, -1 for a minus draw, or else 0."""
        sign = 0 if self.why_uncounted else plus_draw_sign(self.pairing.written_score)
        return -sign if seat else sign


def group_into_matches(event_games: Sequence[EventGame]) -> list[list[EventGame]]:
    """Groups the games that the same players have under one round, sorted by their numbers."""
    matches: dict[tuple[str | None, frozenset[str]], list[EventGame]] = defaultdict(list)
    for event_game in event_games:
        if event_game.slot.match is not None:
            matches[event_game.slot.match, frozenset(event_game.pairing.players)].append(event_game)
    return [sorted(match, key=lambda e: round_order(e.slot.round)) for match in matches.values()]


def list_game_meetings(event_games: Sequence[EventGame]) -> Meetings:
    """Returns each player's meetings, one for each game."""
    meetings = defaultdict(list)
    for event_game in event_games:
        game, slot = event_game.pairing, event_game.slot
        for player in dict.fromkeys(game.entrants):
            seat = game.players.index(player)
            meeting = Meeting(
                round=slot.round,
                board=slot.board,
                kind=game.kind,
                opponents=_opponents(game, player),
                fared=event_game.fared(seat),
                points=event_game.points(seat),
                games=(game,),
                points_by_game=(event_game.points(seat),),
                plus_draws=event_game.plus_draws(seat),
            )
            meetings[player].append(meeting)
    return dict(meetings)


def list_match_meetings(event_games: Sequence[EventGame], points: Points) -> Meetings:
    """Returns each player's meetings, one for each match.

    A match is scored by the sum of its games, once each of them has a result.
    """
    meetings = defaultdict(list)
    for match in group_into_matches(event_games):
        games = tuple(event_game.pairing for event_game in match)
        players = games[0].players
        seats = [[(e, e.pairing.players.index(player)) for e in match] for player in players]
        by_game = [tuple(e.points(seat) for e, seat in own) for own in seats]
        sums = [sum_points(filter(None, scored)) for scored in by_game]
        is_over = not any(event_game.why_uncounted for event_game in match)
        for player in dict.fromkeys(games[0].entrants):
            side = players.index(player)
            fared = decide_by_sums(sums, games)[side] if is_over else None
            meeting = Meeting(
                round=match[0].slot.match or "",
                board=match[0].slot.board,
                kind=kind_of_match(games),
                opponents=_opponents(games[0], player),
                fared=fared,
                points=None if fared is None else points.of(fared),
                game_points=sums[side],
                games=games,
                points_by_game=by_game[side],
                plus_draws=sum(e.plus_draws(seat) for e, seat in seats[side]),
            )
            meetings[player].append(meeting)
    return dict(meetings)


def kind_of_match(games: Sequence[Pairing]) -> MeetingKind:
    """Returns `PLAYED` if any game of the match was played, or else the first game's kind."""
    is_played = any(game.kind is MeetingKind.PLAYED for game in games)
    return MeetingKind.PLAYED if is_played else games[0].kind


def decide_by_sums(sums: Sequence[float], games: Sequence[Pairing]) -> tuple[Fared, ...]:
    """Returns how each side fared in a match, given the `sums` of their points in its games.

    If both sides lost every game, both lose the match.
    """
    if all(fared is Fared.LOST for game in games for fared in game.fared):
        return (Fared.LOST,) * len(sums)
    best = Fared.DREW if sums.count(max(sums)) > 1 else Fared.WON
    return tuple(best if points == max(sums) else Fared.LOST for points in sums)


def _opponents(game: Pairing, player: str) -> tuple[str, ...]:
    others = list(game.players)
    others.remove(player)
    return tuple(name for name in others if not is_bye(name))


def count_meetings(meetings: Meetings) -> Counter[frozenset[str]]:
    """Counts how often each pair of players has met, with or without a result."""
    return Counter(
        frozenset((player, other))
        for player, met in meetings.items()
        for meeting in met
        for other in meeting.opponents
        if other in meetings and player < other
    )


def describe_missing_games(meetings: Meetings) -> Words | None:
    """Returns words that name the players with fewer results than are due, or None if none has."""
    due = _count_results_due(meetings)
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


def _count_results_due(meetings: Meetings) -> int:
    """Returns how many results each player should have by now."""
    rounds = {meeting.round for met in meetings.values() for meeting in met}
    counts = Counter(map(len, meetings.values()))
    pairs = count_meetings(meetings)
    if len(meetings) > 2 and len(pairs) == comb(len(meetings), 2) and len({*pairs.values()}) == 1:
        # This is a whole round robin, in which the odd player out needs no record of a bye.
        return min(counts)
    if "" in rounds or not rounds:
        return max(counts, default=0)
    return max(len(rounds) + _count_skipped_rounds(rounds), counts.most_common(1)[0][0])


def _count_skipped_rounds(rounds: set[str]) -> int:
    """Counts the round numbers below the highest that have no game."""
    firsts = (round.partition(".")[0] for round in rounds)
    numbers = {int(first) for first in firsts if first.isdecimal()} - {0}
    return max(numbers, default=0) - len(numbers)
