"""Each event's standings, by the results that should stand."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from referee.judging.copies import Link, groups_of, links_among
from referee.judging.identity import Conflict, round_key
from referee.model.kinds import Status
from referee.model.messages import Message, Words
from referee.model.names import name_key
from referee.tournaments import findings as checks
from referee.tournaments.event import Event, Meeting, Pairing, Standing


def events_of(
    pairings: Iterable[Pairing], min_draw_moves: int | None = None, name: str | None = None
) -> tuple[Event, ...]:
    """Groups the games by Event tag, or by file if they have none, and scores each event.

    With a `name`, all the games are of that one event.
    """
    events: dict[tuple[str, str], list[Pairing]] = defaultdict(list)
    for pairing in pairings:
        key = name or name_key(pairing.event)
        events[key, "" if key else pairing.file].append(pairing)
    return tuple(
        _event(name or file or games[0].event, games, min_draw_moves)
        for (_, file), games in events.items()
    )


def _event(name: str, records: Sequence[Pairing], min_draw_moves: int | None) -> Event:
    links = links_among((n, r.identity) for n, r in enumerate(records) if r.identity is not None)
    of_one_game = [link for link in links if link.conflicts in ((), (Conflict.RESULT,))]
    alone = (Link(number, number) for number in range(len(records)))
    groups = [[records[n] for n in group] for group in groups_of([*alone, *of_one_game])]
    games: list[tuple[Pairing, Words | None]] = []
    for copies in groups:
        game = max(copies, key=_fullness)
        games.append((game, _why_uncounted(game, checks.is_disputed(copies))))
    distinct = [game for game, _ in games]
    findings = (
        *checks.paired_twice(distinct),
        *(finding for group in groups for finding in checks.copy_findings(group)),
        *(
            finding
            for conflict in (Conflict.PLAYERS, Conflict.OCCASION)
            for group in groups_of(link for link in links if conflict in link.conflicts)
            for finding in checks.same_moves([records[n] for n in group], conflict)
        ),
        *checks.name_variants(records),
        *checks.early_draws(distinct, min_draw_moves),
    )
    return Event(
        name,
        len(records),
        _standings(games),
        tuple((game, game.change) for game in records if game.change is not None),
        tuple((game, why) for game, why in games if why is not None),
        findings,
    )


def _fullness(record: Pairing) -> tuple[bool, int, int]:
    """A result that only a shorter copy gives is not lost."""
    plies = 0 if record.identity is None else record.identity.plies
    return bool(record.points), plies, sum(map(len, record.players))


def _why_uncounted(game: Pairing, is_disputed: bool) -> Words | None:
    if game.status is Status.UNREADABLE:
        return Message("The game cannot be read.")
    if is_disputed:
        return Message("Its records disagree on the result.")
    if not game.points:
        return game.change or Message("No result stands.")
    keys = [key for key in map(name_key, game.players) if key]
    if not keys:
        return Message("No player is named.")
    return Message("A player is named twice.") if len(set(keys)) < len(keys) else None


def _standings(games: Sequence[tuple[Pairing, Words | None]]) -> tuple[Standing, ...]:
    spellings = Counter(name for game, _ in games for name in game.players)
    usual: dict[str, str] = {}
    for name, _ in spellings.most_common():
        usual.setdefault(name_key(name), name)
    meetings: dict[str, list[Meeting]] = defaultdict(list)
    for game, why_uncounted in games:
        names = [usual[name_key(name)] for name in game.players]
        for seat, name in enumerate(names):
            if name_key(name):
                points = game.points[seat] if why_uncounted is None else None
                opponents = (*names[:seat], *names[seat + 1 :])
                meetings[name].append(Meeting(round_key(game.round), opponents, points))
    totals = {name: sum(m.points or 0 for m in met) for name, met in meetings.items()}
    standings: list[Standing] = []
    for place, name in enumerate(sorted(totals, key=lambda n: (-totals[n], n.casefold())), 1):
        is_tied = bool(standings) and standings[-1].points == totals[name]
        played = sum(meeting.points is not None for meeting in meetings[name])
        rank = standings[-1].rank if is_tied else place
        standings.append(Standing(rank, name, played, totals[name], tuple(meetings[name])))
    return tuple(standings)
