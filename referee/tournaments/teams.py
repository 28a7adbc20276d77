"""Puts an event's games together into team matches, and finds what keeps a match from counting."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from attrs import evolve

from referee.model.messages import Message, Plural, Series, Words, and_list
from referee.model.people import is_somebody
from referee.tournaments.event import (
    EventFinding,
    MeetingKind,
    Pairing,
    TeamBoard,
    TeamMatch,
    TeamMeeting,
)
from referee.tournaments.meetings import EventGame, Meetings, decide_by_sums, kind_of_match
from referee.tournaments.regulations import Points, Regulations, sum_points
from referee.tournaments.rounds import round_order, whole_round
from referee.tournaments.spellings import Entrants

# What stands for the other team in a bye, and in a match whose opponents are not named.
_BYE, _UNKNOWN = "BYE", "?"
# A higher number cannot be a board of a team match.
_MOST_BOARDS = 100


class League(NamedTuple):
    """An event's team matches in the order of their rounds, and the findings on its teams."""

    matches: tuple[TeamMatch, ...] = ()
    findings: tuple[EventFinding, ...] = ()


class _TeamGame(NamedTuple):
    """A game with the team in each seat. The team is empty for a seat that nobody has taken."""

    game: EventGame
    teams: tuple[str, ...]

    @property
    def round(self) -> str:
        """The round of the game's match or, if the record gives none, its date."""
        slot, date = self.game.slot, self.game.pairing.date
        return (
            slot.match or slot.round or (str(date.earliest) if date.day and date.earliest else "")
        )


def make_league(
    event_games: Sequence[EventGame], entrants: Entrants, regulations: Regulations, points: Points
) -> League:
    """Groups the games into team matches, and scores those that have all their results.

    `points` are what a board scores if it is played as a match.
    """
    games = [game for game in event_games if len(game.pairing.players) == 2]
    if not regulations.roster and not any(any(game.pairing.teams) for game in games):
        return League()
    members = _Members([game.pairing for game in games], entrants, regulations)
    findings, placed = list(members.check_teams()), []
    # A game against a player with no team is a board that the other team's match still lacks.
    unplaced: Counter[tuple[str, str]] = Counter()
    for game in games:
        teams = members.teams_in(game.pairing)
        if any(map(_lacks_a_team, game.pairing.players, teams)):
            unplaced[_TeamGame(game, teams).round, max(teams)] += 1
        elif teams[0] and teams[0] == teams[1]:
            message = Message(
                "{players} both play for {team}, so their game counts for no team",
                players=and_list(game.pairing.players),
                team=teams[0],
            )
            findings.append(EventFinding("same-team", message, (game.pairing,)))
        elif any(teams):
            placed.append(_TeamGame(game, teams))
    grouped = [_group_by_board(match) for match in _group_by_match(placed)]
    numbers = _number_boards(grouped)
    size = max((max(len(each), *each) for each in numbers), default=0)
    matches = []
    for boards, its_numbers in zip(grouped, numbers, strict=True):
        match = _make_match(boards, its_numbers, points if regulations.by_match else None)
        due = len(boards) + sum(unplaced[match.round, team] for team in match.teams)
        is_bye = match.kind is MeetingKind.BYE
        lacking = list(_find_missing_boards(match, due if is_bye else max(due, size)))
        findings += lacking
        matches.append(match if lacking else _award_match_points(match, regulations.match_points))
    matches.sort(key=lambda match: (round_order(match.round), match.kind is MeetingKind.BYE))
    return League(tuple(matches), (*findings, *_find_teams_paired_twice(matches)))


def list_team_meetings(matches: Sequence[TeamMatch]) -> Meetings:
    """Returns each team's matches as it sees them, so that teams are ranked as players are."""
    meetings = defaultdict(list)
    for match in matches:
        for side, team in enumerate(match.teams):
            if not is_somebody(team):
                continue
            scored = [(board.number, board.points[side]) for board in match.boards if board.points]
            meeting = TeamMeeting(
                round=match.round,
                board=None,
                kind=match.kind,
                opponents=() if match.kind is MeetingKind.BYE else (match.teams[1 - side],),
                fared=match.fared[side] if match.fared else None,
                points=match.match_points[side] if match.fared else None,
                game_points=match.board_points[side],
                conceded=match.board_points[1 - side],
                games=match.games,
                points_by_game=tuple(points for _, points in scored),
                points_by_board=tuple(scored),
                plus_draws=sum(board.plus_draws for board in match.boards) * (-1 if side else 1),
            )
            meetings[team].append(meeting)
    return dict(meetings)


class _Members:
    """The teams that the roster and the games' tags give for each player."""

    def __init__(
        self, games: Sequence[Pairing], entrants: Entrants, regulations: Regulations
    ) -> None:
        self._on_roster: dict[str, dict[str, None]] = defaultdict(dict)
        for member in regulations.roster:
            if team := entrants.team_name(member.team):
                self._on_roster[entrants.player_name(member.player)][team] = None
        self._games: dict[str, list[Pairing]] = defaultdict(list)
        # The first game that gives each of a player's teams.
        self._tagged: dict[str, dict[str, Pairing]] = defaultdict(dict)
        for game in games:
            for player, team in zip(game.players, game.teams, strict=True):
                if is_somebody(player):
                    self._games[player].append(game)
                    if team:
                        self._tagged[player].setdefault(team, game)

    def teams_in(self, game: Pairing) -> tuple[str, ...]:
        """Returns the team in each seat, or an empty text where it is not known."""
        return tuple(map(self._team_of, game.players, game.teams))

    def _team_of(self, player: str, tagged: str) -> str:
        """Returns the player's team by the roster, else this game's tag, else their other games."""
        for teams in (self._on_roster[player], [tagged] if tagged else [], self._tagged[player]):
            if len(teams) == 1:
                return next(iter(teams))
        return ""

    def check_teams(self) -> Iterator[EventFinding]:
        """Yields a finding for each player who has no team, or more than one."""
        teams_of = {p: [*(self._on_roster[p] | self._tagged[p])] for p in self._games}
        if teams_of and not any(teams_of.values()):
            yield EventFinding("no-team", Message("no player of this event has a team"), ())
            return
        for player, teams in teams_of.items():
            if not teams:
                message = Message(
                    "{player} has no team, so no team gets these games", player=player
                )
                yield EventFinding("no-team", message, tuple(self._games[player]))
            elif len(teams) > 1:
                message = Message(
                    "{player} is given for {teams}", player=player, teams=and_list(teams)
                )
                games = tuple(self._tagged[player].values()) or tuple(self._games[player])
                yield EventFinding("two-teams", message, games)


def _lacks_a_team(player: str, team: str) -> bool:
    return is_somebody(player) and not team


def _group_by_match(games: Sequence[_TeamGame]) -> list[list[_TeamGame]]:
    """Groups the games by their round and their two teams, and fills in a team that is empty.

    A game against an empty seat is a board of its team's match in that round. If the team has no
    match, such games are its bye.
    """
    rivals: dict[tuple[str, str], set[str]] = defaultdict(set)
    for game in games:
        if all(game.teams):
            rivals[game.round, game.teams[0]].add(game.teams[1])
            rivals[game.round, game.teams[1]].add(game.teams[0])
    matches = defaultdict(list)
    for game in games:
        known = rivals[game.round, max(game.teams)]
        nobody = _BYE if game.game.pairing.kind is MeetingKind.BYE else _UNKNOWN
        rival = min(known) if len(known) == 1 else nobody
        teams = tuple(team or rival for team in game.teams)
        matches[game.round, frozenset(teams)].append(game._replace(teams=teams))
    return list(matches.values())


def _group_by_board(match: Sequence[_TeamGame]) -> list[list[_TeamGame]]:
    """Groups a match's games by board, in the order of the boards' numbers or else as read."""
    boards = defaultdict(list)
    for place, game in enumerate(match):
        players = frozenset(game.game.pairing.entrants)
        boards[players or game.game.slot.board or place].append(game)
    return sorted(boards.values(), key=lambda games: round_order(_board_label(games)))


def _board_label(games: Sequence[_TeamGame]) -> str:
    """Returns the board that two players' games give, or else the number their rounds share."""
    numbers = {game.game.slot.round.partition(".")[2] for game in games if game.game.slot.match}
    return games[0].game.slot.board or (numbers.pop() if len(numbers) == 1 else "")


def _number_boards(matches: Sequence[Sequence[Sequence[_TeamGame]]]) -> list[list[int]]:
    """Returns the number of each board in each match.

    Some events number the boards through the whole round, so that few matches have a board 1.
    There, and in a match with no numbers, the boards are counted from 1.
    """
    lasts = [[_board_label(games).rpartition(".")[2] for games in boards] for boards in matches]
    written = [[int(last) for last in match if last.isdecimal()] for match in lasts]
    firsts = [min(numbers) for numbers in written if numbers]
    widest = max(map(len, matches), default=0)
    start_again = all(first <= widest for first in firsts)
    return [
        numbers
        if start_again and len(numbers) == len(boards) and max(numbers) <= _MOST_BOARDS
        else list(range(1, len(boards) + 1))
        for numbers, boards in zip(written, matches, strict=True)
    ]


def _make_match(
    boards: Sequence[Sequence[_TeamGame]], numbers: Sequence[int], points: Points | None
) -> TeamMatch:
    """Makes a match with no result yet. Its first team has the first seat on the top board."""
    first = boards[0][0]
    teams = tuple(sorted(first.teams, key=lambda team: not is_somebody(team)))
    made = tuple(
        _make_board(games, number, teams[0], points)
        for games, number in zip(boards, numbers, strict=True)
    )
    is_played = any(board.kind is MeetingKind.PLAYED for board in made)
    kind = MeetingKind.PLAYED if is_played else MeetingKind.FORFEIT
    return TeamMatch(
        round=first.round,
        teams=teams,
        kind=MeetingKind.BYE if teams[1] == _BYE else kind,
        boards=made,
        board_points=tuple(sum_points(b.points[side] for b in made if b.points) for side in (0, 1)),
        fared=(),
        match_points=(),
    )


def _make_board(
    games: Sequence[_TeamGame], number: int, team: str, points: Points | None
) -> TeamBoard:
    """Makes a board as `team` sees it. With `points`, its games are scored as one match."""
    seats = [(game.game, game.teams.index(team)) for game in games]
    pairings = tuple(game.pairing for game, _ in seats)
    sums: tuple[float, ...] = ()
    if not any(game.why_uncounted for game, _ in seats):
        sums = tuple(
            sum_points(game.scores[seat ^ side] for game, seat in seats) for side in (0, 1)
        )
        sums = sums if points is None else tuple(map(points.of, decide_by_sums(sums, pairings)))
    players = pairings[0].players
    return TeamBoard(
        number=number,
        kind=kind_of_match(pairings),
        players=players[::-1] if seats[0][1] else players,
        points=sums,
        plus_draws=sum(game.plus_draws(seat) for game, seat in seats),
        games=pairings,
    )


def _award_match_points(match: TeamMatch, match_points: Points) -> TeamMatch:
    fared = decide_by_sums(match.board_points, match.games)
    return evolve(match, fared=fared, match_points=tuple(map(match_points.of, fared)))


def _find_missing_boards(match: TeamMatch, due: int) -> Iterator[EventFinding]:
    """Yields a finding if the match has results on fewer boards than are `due`."""
    results = sum(bool(board.points) for board in match.boards)
    if results < due:
        message = Message(
            "{match} has results on {results} of {boards}, so it gives no match points yet",
            match=_name_match(match),
            results=results,
            boards=Plural("{count} board", "{count} boards", due),
        )
        yield EventFinding("missing-board", message, match.games)


def _find_teams_paired_twice(matches: Sequence[TeamMatch]) -> Iterator[EventFinding]:
    played: Mapping[tuple[str, str], list[TeamMatch]] = defaultdict(list)
    # Without a round, a match goes by its date, and a team may play twice in a day.
    for match in (match for match in matches if whole_round(match.games[0])):
        for team in filter(is_somebody, match.teams):
            played[match.round, team].append(match)
    for (round, team), its in played.items():
        if len(its) > 1:
            message = Message(
                "{team} meets {others} in round {round}",
                team=team,
                others=and_list(other for match in its for other in match.teams if other != team),
                round=round,
            )
            yield EventFinding("paired-twice", message, tuple(match.games[0] for match in its))


def _name_match(match: TeamMatch) -> Words:
    teams = Series(match.teams, " – ")
    return Message("{game}, round {round}", game=teams, round=match.round) if match.round else teams
