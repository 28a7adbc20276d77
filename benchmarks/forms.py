"""Writes real games in the forms that archives have, over and over until there are enough."""

import json
import textwrap
from functools import cache
from itertools import cycle, islice, pairwise
from random import Random
from typing import NamedTuple

from referee.games.pdn_moves import shortest_form
from referee.games.registry import rule_book, rules_for
from referee.judging.detection import FileStart
from referee.judging.judge import judge
from referee.judging.results import recorded_winner
from referee.judging.settings import Settings
from referee.notation.files.records import Reader
from referee.notation.pdn.moves import code_name
from referee.notation.transcript import Transcript

FEWEST_PLIES = 20
SCORES = {"white": "2-0", "black": "0-2", "draw": "1-1"}


class Played(NamedTuple):
    """A game's moves as PDN has them, as single jumps, and abbreviated; and who won."""

    moves: tuple[str, ...]
    jumps: tuple[str, ...]
    abbreviated: tuple[str, ...]
    winner: str


def real_games(paths, game):
    """The games in these files that are legal as `game`, from its usual start and with a result."""
    rules, found = rules_for(rule_book(game), {}), []
    settings = Settings().under(rules.book)
    for path in paths:
        with open(path, "rb") as file:
            for record in Reader(file).records():
                judged = judge(Transcript(record), settings, FileStart(), history=True)
                replay = judged.replay
                if judged.status != "legal" or replay.plies < FEWEST_PLIES:
                    continue
                winner = recorded_winner(judged.transcript, replay)
                is_plain = replay.start == rules.start() and not replay.moves.set_ups()
                if replay.rules is rules and is_plain and winner in SCORES:
                    found.append(_played(rules, replay.history, winner))
    return found


def _played(rules, plies, winner):
    moves, jumps, abbreviated = [], [], []
    for ply in plies:
        moves.append(move := str(shortest_form(rules, ply.before, ply.exact)))
        squares, sign = [code_name(code) for code in ply.exact.squares], ply.exact.sign
        jumps += [f"{start}{sign}{end}" for start, end in pairwise(squares)]
        short = move[0] + move[2:].replace("-", "").replace("x", ":")
        is_clear = move[0].isalpha() and len(rules.successors(ply.before, rules.parse(short))) == 1
        abbreviated.append(short if is_clear else move.replace("x", ":"))
    return Played(tuple(moves), tuple(jumps), tuple(abbreviated), winner)


def _numbered(moves):
    return " ".join(move if n % 2 else f"{n // 2 + 1}. {move}" for n, move in enumerate(moves))


@cache
def _wrapped(moves):
    return textwrap.fill(_numbered(moves), 79, break_on_hyphens=False)


def _with_readings(moves, random):
    """Both clocks after every move, as game sites export them."""
    left = [600, 600]
    for ply, move in enumerate(moves):
        left[ply % 2] += 3 - random.randint(0, 8)
        white, black = (f"0:{seconds // 60:02}:{seconds % 60:02}" for seconds in left)
        running = f"W{white} b{black}" if ply % 2 else f"w{white} B{black}"
        yield f"{move} {{[%clock {running}]}}"


def _pdn(number, played, movetext, **more):
    tags = {
        "Event": f"Open {number // 200}",
        "Site": "Anytown",
        "Date": f"{2015 + number % 10}.06.{1 + number % 28:02}",
        "Round": number % 9 + 1,
        "White": f"Player {number % 997}",
        "Black": f"Player {number % 991 + 1000}",
        "Result": SCORES[played.winner],
        "GameType": 20,
    } | more
    header = "".join(f'[{name} "{value}"]\n' for name, value in tags.items())
    return f"{header}\n{movetext} {tags['Result']}\n\n"


def bare(number, played):
    return _pdn(number, played, _wrapped(played.moves))


def abbreviated(number, played):
    return _pdn(number, played, _wrapped(played.abbreviated), GameType=25)


def lidraughts_pdn(number, played):
    return _pdn(
        number,
        played,
        _numbered(_with_readings(played.moves, Random(number))),
        Event="Rated Rapid game",
        Site=f"https://lidraughts.org/{number:08}",
        UTCDate=f"{2015 + number % 10}.06.{1 + number % 28:02}",
        UTCTime=f"{number % 24:02}:{number % 59:02}:00",
        WhiteElo=1500 + number % 701,
        BlackElo=1500 + number % 709,
        TimeControl="600+3",
        Termination="Normal",
    )


def lidraughts_json(number, played, has_single_jumps=False):
    def player(name, rating):
        return {"user": {"name": name, "id": name.lower()}, "rating": rating, "ratingDiff": 5}

    created = 1_700_000_000_000 + number * 600_000
    game = {
        "id": f"{number:08}",
        "rated": True,
        "variant": "standard",
        "speed": "rapid",
        "perf": "rapid",
        "createdAt": created,
        "lastMoveAt": created + 500_000,
        "status": "draw" if played.winner == "draw" else "resign",
        "players": {
            "white": player(f"Player{number % 997}", 1500 + number % 701),
            "black": player(f"Player{number % 991 + 1000}", 1500 + number % 709),
        },
        **({} if played.winner == "draw" else {"winner": played.winner}),
        "moves": " ".join(played.jumps if has_single_jumps else played.moves),
        "clock": {"initial": 600, "increment": 3, "totalTime": 720},
    }
    return json.dumps(game, separators=(",", ":")) + "\n"


def lidraughts_jumps(number, played):
    return lidraughts_json(number, played, has_single_jumps=True)


def write_as(form, path, games, count):
    """The tags differ from game to game, so that the log has to store every one."""
    with open(path, "w", encoding="utf-8") as file:
        file.writelines(form(*numbered) for numbered in enumerate(islice(cycle(games), count)))
    return path
