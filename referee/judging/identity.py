"""Decides whether two records are one game, for every command that looks for copies."""

import re
from array import array
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

from referee.games.position_search import states_of
from referee.judging.findings import name_of
from referee.judging.judgement import Judgement
from referee.model.dates import read_date
from referee.model.kinds import Kind
from referee.model.names import is_slip_of, may_be_one_person, name_key
from referee.model.people import Player, is_somebody, player_in, who_is_who
from referee.notation.results import winner_by_score
from referee.rules.book import date_of

# Different players often repeat a game that is shorter than this.
SHORT_PLIES = 20
# Two versions of a game differ in at most this many plies. One wrong square often changes two.
_VERSION_PLIES = 4

_ROUND_PART = re.compile(r"\d{1,9}|[^\W\d_]+")
_WORD_FOR_ROUND = re.compile(r"^(?:r|rd|round|ronde|runde|tour|turno|тур)\W*(?=\d)")
# The address of a whole site names no game, and neither does the side from which it is viewed.
_GAME_ADDRESS = re.compile(
    r"(?i:https?://(?:www\.)?)([^/\s]+/[^\s#]+?)(?:/(?:white|black))?/?(?:#\S*)?"
)


class Conflict(Kind):
    """What keeps two records that may be one game from being copies of each other."""

    MOVES = "moves"
    OCCASION = "occasion"
    PLAYERS = "players"
    RESULT = "result"


class Facts(NamedTuple):
    """What a record says besides its moves, in a form in which spelling does not count.

    An empty text is something that it does not say. `white` and `black` are the keys of the
    names, and `players` has them as written. A move list has all its players on both sides.
    `seat` is the board and the teams.
    """

    white: str
    black: str
    result: str
    event: str
    round: str
    day: str
    game_id: str
    address: str
    seat: str = ""
    white_name: str = ""
    white_id: str = ""
    black_name: str = ""
    black_id: str = ""

    @classmethod
    def of(
        cls, tags: Mapping[str, str], white: str | None, black: str | None, result: str | None
    ) -> "Facts":
        if not (white or black):
            white = black = tags.get("Players")
        date, address = (
            read_date(date_of(tags)),
            _GAME_ADDRESS.fullmatch(tags.get("Site", "").strip()),
        )
        return cls(
            name_key(white),
            name_key(black),
            result_key(result),
            name_key(tags.get("Event")),
            round_key(tags.get("Round", "")),
            str(date.earliest) if date.earliest and date.earliest == date.latest else "",
            tags.get("GameId", "").strip("?- "),
            address[1] if address else "",
            "|".join(tags.get(tag, "").strip() for tag in ("Board", "WhiteTeam", "BlackTeam")),
            *player_in(tags, "white", white),
            *player_in(tags, "black", black),
        )

    @property
    def players(self) -> tuple[Player, Player]:
        return Player(self.white_name, self.white_id), Player(self.black_name, self.black_id)

    def with_players(self, white: Player, black: Player) -> "Facts":
        """Returns these facts with the players as the arbiter has settled them."""
        return self._replace(
            white=name_key(white.name),
            black=name_key(black.name),
            white_name=white.name,
            white_id=white.id,
            black_name=black.name,
            black_id=black.id,
        )

    def completed_by(self, copy: "Facts") -> "Facts":
        """Returns what the two records say together. A third copy must agree with both."""
        return Facts(*(max(own, other, key=len) for own, other in zip(self, copy, strict=True)))

    def is_other_occasion(self, other: "Facts") -> bool:
        """Returns whether the two give different rounds, whole dates or ids of a site."""
        if self.round and other.round:
            # Round `3` may be `3.7`, but `3.1` is not.
            parts = zip(self.round.split("."), other.round.split("."), strict=False)
            if any(own != theirs for own, theirs in parts):
                return True
        return (
            _differ(self.day, other.day)
            or _differ(self.game_id, other.game_id)
            or _differ(self.address, other.address)
        )


class Identity(NamedTuple):
    """What a record is compared by. `positions` has a hash of each position, from the start.

    So the `positions` of a record that is cut short are the beginning of the whole game's. Of two
    copies that are equally long, the one with the greater `fullness` is kept. `moves` has a hash
    of what each ply changed on the board, or is empty if that is not known.
    """

    game: str
    positions: bytes
    plies: int
    facts: Facts
    fullness: int = 0
    moves: bytes = b""


def identity_of(judgement: Judgement, tags: Mapping[str, str] | None = None) -> Identity | None:
    """Returns the game's identity, under other `tags` if given. None if it cannot be read."""
    replay, tags = judgement.replay, tags or judgement.transcript.tags
    if replay is None:
        return None
    rules = replay.rules
    states = states_of(replay)
    hashes = [rules.digest([state]) % 2**32 for state in states]
    changes = [
        hash((before[0] ^ after[0], before[1] ^ after[1])) % 2**32
        for before, after in pairwise(map(rules.diagram, states))
        if before and after
    ]
    if replay.fault is not None:
        # The record goes on where the replay cannot, so it is not the beginning of another.
        rest = (
            replay.moves.written(at, None).text for at in range(replay.reached, len(replay.moves))
        )
        hashes.append(crc32(re.sub(r"\W|x", "", "".join(rest)).encode()))
    sides = ("white", "black")
    white, black = (name_of(s, tags, rules.book) if s in rules.players else None for s in sides)
    facts = Facts.of(tags, white, black, judgement.transcript.recorded_result())
    positions, moves = array("I", hashes).tobytes(), array("I", changes).tobytes()
    return Identity(
        rules.book.id, positions, replay.plies, facts, fullness(facts, judgement.record.text), moves
    )


def fullness(facts: Facts, text: str = "") -> int:
    """Returns a rank that rises with the names and the result given, and then with the length."""
    return sum(map(bool, (facts.white, facts.black, facts.result))) << 32 | len(text)


def conflicts_between(one: Identity, other: Identity) -> list[Conflict] | None:
    """Returns what two records disagree on, or None if they cannot be one game.

    With no conflict they are copies. With only `RESULT` they are still one game. With `OCCASION`
    or `PLAYERS` they are two games, whose equal moves are worth reporting.
    """
    short, long = sorted((one, other), key=lambda identity: len(identity.positions))
    if one.game != other.game or not long.positions.startswith(short.positions):
        return None
    a, b = one.facts, other.facts
    is_cut_short = short.positions != long.positions
    if is_cut_short and not (a.white and a.black and (a.white, a.black) == (b.white, b.black)):
        return None
    conflicts = []
    plies = short.plies
    if plies == 0 and not (_is_one_occasion(a, b, is_cut_short) and _share_a_seat(a, b)):
        return None
    if _have_other_players(a, b, plies):
        conflicts.append(Conflict.PLAYERS)
    elif a.is_other_occasion(b):
        conflicts.append(Conflict.OCCASION)
    if conflicts and (is_cut_short or plies == 0):
        return None
    if Conflict.PLAYERS in conflicts and plies < SHORT_PLIES:
        return None
    if Conflict.OCCASION not in conflicts and _differ(a.result, b.result):
        conflicts.append(Conflict.RESULT)
    return conflicts


def are_versions(one: Identity, other: Identity) -> bool:
    """Returns whether two records of one pairing differ a little in their moves.

    The same players have the same colours on one occasion. A move or two differ, are left out, or
    come in another order. One record may also be cut short.
    """
    a, b = one.facts, other.facts
    short, long = sorted((array("I", one.moves), array("I", other.moves)), key=len)
    is_as_long = len(short) >= max(SHORT_PLIES, len(long) - _VERSION_PLIES)
    is_one_sitting = a.event == b.event and (_agree(a.day, b.day) or is_as_long)
    if a.is_other_occasion(b) or not (is_one_sitting or _is_one_occasion(a, b, has_moves=True)):
        return False
    shorter, longer = sorted((one.positions, other.positions), key=len)
    if shorter[: short.itemsize] != longer[: short.itemsize] or longer.startswith(shorter):
        return False
    differing = (Counter(short) - Counter(long[: len(short) + _VERSION_PLIES])).total()
    is_alike = differing <= _VERSION_PLIES and 2 * differing < len(short)
    return is_alike and one.game == other.game and not _have_other_players(a, b, len(short))


def result_key(result: str | None) -> str:
    """Returns a key that is equal for `1-0` and `2-0`, and for `1-1` and `draw`.

    The key is empty if there is no result.
    """
    return winner_by_score(result or "") or name_key(result)


@lru_cache(maxsize=4096)
def round_key(written: str) -> str:
    """Returns a round in one spelling: `3.7` for `03-7` and for `Ronde 3.7`.

    The key is empty for `?`, `-` and `0`, which say nothing.
    """
    parts = _ROUND_PART.findall(_WORD_FOR_ROUND.sub("", written.strip().casefold()))
    key = ".".join(str(int(part)) if part.isdecimal() else part for part in parts)
    return "" if key == "0" else key


def _is_one_occasion(a: Facts, b: Facts, has_moves: bool) -> bool:
    """Returns whether the tags show that the two records have one occasion.

    A record with no moves is the start of every game. So if the other one `has_moves`, the two must
    share an id or a round.
    """
    if _agree(a.game_id, b.game_id) or _agree(a.address, b.address):
        return True
    if a.round and a.round == b.round:
        return a.event == b.event or _agree(a.day, b.day)
    return not has_moves and (a.event, a.round, a.day) == (b.event, b.round, b.day)


def _share_a_seat(a: Facts, b: Facts) -> bool:
    """Returns whether both name White, or both Black. Forfeits `A – ?` and `? – B` differ."""
    sides = zip(a.players, b.players, strict=True)
    is_named = any(is_somebody(one.name) and is_somebody(other.name) for one, other in sides)
    return is_named or a._replace(result="") == b._replace(result="")


def _agree(one: str, other: str) -> bool:
    return bool(one) and one == other


def _differ(one: str, other: str) -> bool:
    return bool(one and other) and one != other


def _have_other_players(a: Facts, b: Facts, plies: int) -> bool:
    """Returns whether White or Black is another person in one record than in the other.

    The records have the same moves, so a name may be short for the other. Over a long game, one
    wrong letter in a name is a slip.
    """
    if a.players == b.players:
        return False
    names = (a.white, b.white), (a.black, b.black)
    for one, other, keys in zip(a.players, b.players, names, strict=True):
        is_alike = may_be_one_person(*keys) or (plies >= SHORT_PLIES and is_slip_of(*keys))
        if _differ(*keys) and not is_alike and not _agree(one.id, other.id):
            return True
    people = who_is_who([a.players, b.players])
    ours, theirs = ([people.get(player) for player in facts.players] for facts in (a, b))
    return any(
        own != their and (own in theirs or their in ours or _differ(own.id, their.id))
        for own, their in zip(ours, theirs, strict=True)
        if own and their
    )
