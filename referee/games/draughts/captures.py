"""The one capture generator that serves every variant.

Masks, and the cells that shift them, stay `int`: the wide boards do not fit in an `i64`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from referee.games.draughts.tables import EDGE, Side, Tables
from referee.model.deadline import check_time
from referee.model.errors import Unreadable
from referee.model.limits import CAPTURE_STEPS
from referee.model.messages import Message

if TYPE_CHECKING:
    from mypy_extensions import i64

NO_PATH: Final[list[int]] = []
# Judging a move asks for its position's routes many times. In a maze, a position with very many
# routes, listing them takes seconds, so the last such search is kept.
_MAZE_STEPS: Final = 2000
_LAST_MAZE: Final[list[CaptureSearch]] = []


class Move:
    """A step, or one route of a capture. The last of `landings` is `end`.

    `rank` orders captures by the variant's precedence: only the highest is legal. A capture that
    stops while it must go on has `is_complete` false.
    """

    def __init__(self, start: int, landings: list[int], victims: list[int], is_king: bool) -> None:
        self.start = start
        self.end = landings[-1]
        self.landings = landings
        self.victims = victims
        self.taken = 0
        for victim in victims:
            self.taken |= 1 << victim
        self.ends_as_king = is_king
        self.rank = 0
        self.is_complete = True


def capturers(tables: Tables, side: Side, own: int, enemy: int, kings: int) -> int:
    """Returns a mask of the pieces of `own` that have a jump."""
    free = tables.mask ^ own ^ enemy
    own_kings = own & kings
    men = own ^ own_kings if own_kings else own
    prey = enemy if tables.men_capture_kings else enemy ^ (enemy & kings)
    found = 0
    for axis in side.axes:
        over = prey >> axis.shift
        starts = men & over
        if starts:
            found |= starts & axis.up & (free >> axis.span)
        landings = over & (men >> axis.span) & free
        if landings:
            found |= (landings & axis.down) << axis.span
    if not own_kings:
        return found
    step = tables.step
    while own_kings:
        king = own_kings.bit_length() - 1
        own_kings ^= 1 << king
        ways = tables.king_jumps
        index: i64
        for index in range(len(ways)):
            way: i64 = ways[index]
            cell = step[king * 8 + way]
            if tables.kings_fly:
                while cell != EDGE and free >> cell & 1:
                    cell = step[cell * 8 + way]
            if cell != EDGE and enemy >> cell & 1:
                cell = step[cell * 8 + way]
                if cell != EDGE and free >> cell & 1:
                    found |= 1 << king
                    break
    return found


class CaptureSearch:
    """A depth-first search of all the captures of the side to move.

    `find` checks one written capture, and is fast because it builds no lists. `routes` lists every
    capture, including those that stop too soon. Both leave the highest rank in `best`.
    """

    def __init__(self, tables: Tables, side: Side, own: int, enemy: int, kings: int) -> None:
        self.tables = tables
        self.side = side
        self.own = own
        self.enemy = enemy
        self.kings = kings
        self.best: i64 = -1
        self.taken = 0
        self.ends_as_king = False
        self._free = 0
        self._pieces = 0
        self._start = -1
        self._steps: i64 = 0
        self._want_start = -1
        self._want_end = -1
        self._want_path = NO_PATH
        self._found_rank: i64 = -1
        self._is_ambiguous = False
        self._has_path = False
        self._routes: list[Move] | None = None
        self._trail = NO_PATH

    def find(self, pieces: int, start: int, end: int, path: list[int]) -> bool:
        """Returns whether just one legal capture has these ends, and it lands on all of `path`.

        If so, `taken` and `ends_as_king` describe it. `pieces` is the result of `capturers`.
        """
        self._want_start = start
        self._want_end = end
        self._want_path = path
        self._walk(pieces)
        return self._found_rank == self.best and self._has_path and not self._is_ambiguous

    def routes(self, pieces: int) -> list[Move]:
        """Returns every capture route of these pieces. The list may be cached: do not change it."""
        for known in _LAST_MAZE:
            if known._pieces == pieces and self._is_same_position(known) and known._routes:
                check_time()  # Going through so many routes is slow too.
                self.best = known.best
                return known._routes
        _LAST_MAZE.clear()
        routes: list[Move] = []
        self._routes = routes
        self._pieces = pieces
        self._trail = []
        self._walk(pieces)
        if self._steps > _MAZE_STEPS:
            _LAST_MAZE.append(self)
        return routes

    def _is_same_position(self, other: CaptureSearch) -> bool:
        if self.tables is not other.tables or self.side is not other.side:
            return False
        return self.own == other.own and self.enemy == other.enemy and self.kings == other.kings

    def _walk(self, pieces: int) -> None:
        """Searches the captures of each of these pieces in turn."""
        while pieces:
            start = pieces.bit_length() - 1
            piece = 1 << start
            pieces ^= piece
            self._start = start
            self._free = self.tables.mask ^ self.own ^ self.enemy ^ piece
            is_king = self.kings & piece != 0
            self._jump(start, is_king, 0, self.tables.by_king_rank if is_king else 0, 0, -1, -1, 0)

    def _jump(
        self,
        at: int,
        is_king: bool,
        taken: int,
        rank: i64,
        order: i64,
        came: i64,
        skip: i64,
        matched: i64,
    ) -> bool:
        """Follows every jump from `at`, and returns whether there was one.

        `came` is the direction of the last jump, and `skip` one that is followed from another
        landing. `order` has a bit for each victim so far, set for a king. `matched` counts the
        squares of the wanted path that have been landed on.
        """
        tables = self.tables
        step = tables.step
        free = self._free | taken if tables.lifts_at_once else self._free
        prey = self.enemy ^ taken
        if not (is_king or tables.men_capture_kings):
            prey ^= prey & self.kings
        flies = is_king and tables.kings_fly
        jumped = False
        row: i64 = at * 8
        ways = tables.king_jumps if is_king else self.side.jumps
        index: i64
        for index in range(len(ways)):
            way: i64 = ways[index]
            victim = step[row + way]
            if flies:
                while victim != EDGE and free >> victim & 1:
                    victim = step[victim * 8 + way]
            if victim == EDGE or not prey >> victim & 1:
                continue
            landing = step[victim * 8 + way]
            if landing == EDGE or not free >> landing & 1:
                continue
            if way ^ 1 == came and not tables.may_reverse:
                continue
            jumped = True
            if way == skip:
                continue
            takes_king: i64 = self.kings >> victim & 1
            self._land(
                victim,
                way,
                free,
                is_king,
                taken | 1 << victim,
                rank + (tables.king_rank if takes_king else tables.man_rank),
                order * 2 + takes_king if tables.order_rank else 0,
                matched,
            )
        return jumped

    def _land(
        self,
        victim: int,
        way: i64,
        free: int,
        is_king: bool,
        taken: int,
        rank: i64,
        order: i64,
        matched: i64,
    ) -> None:
        """Goes on from each square beyond `victim`, and records the captures that end there."""
        self._steps += 1
        if self._steps & 1023 == 0:
            check_time()
        if self._steps > CAPTURE_STEPS:
            raise Unreadable(
                "limit", Message("a position has over {most:,} jumps to search", most=CAPTURE_STEPS)
            )
        tables = self.tables
        step = tables.step
        first = step[victim * 8 + way]
        glides = is_king and tables.lands_anywhere
        is_crowned = not is_king and self.side.far_row >> first & 1 == 1
        goes_on = False
        # The landings from which a king must jump again, in variants where it may stop on another.
        onward = 0
        landing = first
        while not (is_crowned and tables.crown_ends_move):
            path = self._want_path
            if self._routes is not None:
                self._trail += [victim, landing]
            jumps = self._jump(
                landing,
                is_king or (is_crowned and tables.crowns_at_once),
                taken,
                rank,
                order,
                way,
                # Going straight on is the same route from every landing, so follow it once.
                -1 if landing == first else way,
                matched + 1 if matched < len(path) and path[matched] == landing else matched,
            )
            if jumps and glides and not tables.king_must_go_on:
                onward |= 1 << landing
            elif jumps:
                goes_on = True
            if self._routes is not None:
                del self._trail[-2:]
            landing = step[landing * 8 + way] if glides else EDGE
            if landing == EDGE or not free >> landing & 1:
                break

        if goes_on and not tables.may_stop_short and self._routes is None:
            return
        rank += order * tables.order_rank
        landing = first
        while True:
            is_complete = tables.may_stop_short or not (goes_on or onward >> landing & 1 == 1)
            if is_complete and rank > self.best:
                self.best = rank
            if self._routes is not None:
                trail = [*self._trail, victim, landing]
                move = Move(self._start, trail[1::2], trail[0::2], is_king or is_crowned)
                move.rank = rank
                move.is_complete = is_complete
                self._routes.append(move)
            elif is_complete and landing == self._want_end and self._start == self._want_start:
                self._record_match(
                    taken, is_king or is_crowned, rank, matched == len(self._want_path)
                )
            landing = step[landing * 8 + way] if glides else EDGE
            if landing == EDGE or not free >> landing & 1:
                break

    def _record_match(self, taken: int, ends_as_king: bool, rank: i64, has_path: bool) -> None:
        """Records a capture that has the wanted ends, and whether another one ties with it."""
        if rank > self._found_rank:
            self._found_rank = rank
            self.taken = taken
            self.ends_as_king = ends_as_king
            self._has_path = has_path
            self._is_ambiguous = False
        elif rank == self._found_rank:
            self._has_path |= has_path
            self._is_ambiguous |= taken != self.taken or ends_as_king != self.ends_as_king
