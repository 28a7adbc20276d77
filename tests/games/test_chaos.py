"""Chaos: stalled players, and the options `sideways=any-blocker` and `found=when-full`."""

from itertools import permutations
from random import Random

import pytest
from helpers import fault, judged, one, tagged
from playing import play

from referee.games.chaos.stalls import find_stuck_pieces
from referee.games.registry import blank_interpretation, rule_book
from referee.rules.geometry import cells_of

TAGS = {"Game": "chaos", "Players": "red blue", "Pieces": "3"}
PLAIN = {"ignore": ["reading-dependent"]}
WHEN_FULL = "found=when-full"
NEAR_HOME = ["b1", "c1", "d1", "e1", "a2", "b2", "c2", "d2", "e2", "b3", "c3"]


def game(position, *lines, options=""):
    return tagged("\n".join(lines), **TAGS, Options=options, Position=position)


def stalls(text):
    verdict = one(text, **PLAIN)
    assert verdict.status == "legal"
    return [finding.message for finding in verdict.findings if finding.rule == "stalled"]


def last_position(text):
    replay = judged(text, **PLAIN).replay
    assert replay.fault is None
    return replay.rules.position(replay.final)


def crowded(random):
    """Six squares in and before red's territory, of which the first three are red's."""
    while True:
        squares = random.sample(NEAR_HOME, 6)
        if not all(square.endswith("1") for square in squares[:3]):
            return squares


def coloured(squares, colours=("red",) * 3 + ("blue",) * 3):
    return ", ".join(f"{colour} {square}" for square, colour in zip(squares, colours, strict=True))


def test_a_stalled_player_is_told_what_can_be_done():
    (note,) = stalls(game("red b1 c1 a3, blue e5 f5 g5", "red a3-a2"))
    assert note.startswith("red is stuck on a2")
    assert "another player moves" in note
    assert "sideways=any-blocker" in note
    assert stalls(game("red b1 c1 a2, blue e5 f5 g5")) == [note]


def test_the_option_is_not_suggested_where_it_would_not_help():
    (note,) = stalls(game("red d1 e1 a2, blue e5 f5 g5", options="diagonal-step=no"))
    assert "any-blocker" not in note


@pytest.mark.parametrize(
    "text",
    [
        game("red b1 c1 a2, blue e5 f5 g5", options="sideways=any-blocker"),
        # The blocker is blue's, and will leave.
        game("red c1 d1 a2, blue b1 b2 g5"),
        game("red b1 c1 a2, blue e5 f5 g5", "red pass", "blue a2-a3"),
        # Red may still challenge, which puts the piece back on b3.
        game("red b1 c1 a2, blue e5 f5 g5; turn red; last blue b3-a2"),
        game("red b1 c1 a2, blue e7 f8 g8", "red pass", "blue e7-e8"),
        # Either piece may be red's.
        game("red b1 c1, blue f5 g5, ? a2 e5"),
    ],
)
def test_no_stall(text):
    assert stalls(text) == []


def test_a_stall_that_every_colouring_has():
    (note,) = stalls(game("red b1 c1, blue f5 g5, ? a2 e5", "red pass"))
    assert note.startswith("red is stuck on a2")


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"sideways": "ahead-blocked"},
        {"diagonal-step": "no"},
        {"diagonal-step": "no", "sideways": "any-blocker"},
    ],
)
def test_a_stalled_player_never_moves_again_whatever_else_is_played(options):
    book, random, tried = rule_book("chaos").with_options(options), Random(1), 0
    while tried < 8:
        red = [*random.sample(NEAR_HOME[:4], 2), random.choice(NEAR_HOME[4:])]
        blue = random.sample([square for square in NEAR_HOME if square not in red], 3)
        tags = TAGS | {"Position": coloured(red + blue)}
        rules, state, *_ = blank_interpretation(book, tags)
        stuck = find_stuck_pieces(book, state, 0)
        tried += bool(stuck)
        for _ in range(25 if stuck else 0):
            paths = rules.paths(state, 0)
            assert not any(paths.forward(c) or paths.sideways(c) for c in cells_of(stuck))
            following = [rules.play(state, move) for move in rules.legal_moves(state)]
            following = [after for after in following if after.colours[0] == state.colours[0]]
            state = random.choice(following or [state])


def test_any_blocker_lets_a_piece_pass_its_own_colour():
    position, option = "red b1 c1 b2, blue e5 f5 g5", "sideways=any-blocker"
    assert "sideways=any-blocker" in fault(one(game(position, "red b2-c2"))).legal_under
    verdict = one(game(position, "red b2-c2", options=option), **PLAIN)
    (note,) = verdict.findings
    assert (note.rule, note.proof.witness) == ("sideways-exception", "blocked: b1 and c1")
    assert fault(one(game(position, "red pass", options=option))).rule == "pass-not-allowed"
    has_a_way_in = game("red b1 c1 c2, blue e5 f5 g5", "red c2-d2", options=option)
    assert fault(one(has_a_way_in)).rule == "no-sideways"


@pytest.mark.parametrize(
    ("position", "lines", "clauses"),
    [
        ("red d7 d6 c5, blue e4 g2 b3", ["red g2-g1"], "last red g2-g1"),
        ("red d7 d6 c5, blue e4 g2 b3", ["red g2-g1 shows blue"], "reclaim g1; last red g2-g1"),
        ("red b1 d2 c5, blue e4 g1 b3", ["red d2-d1"], "reclaim g1; last red d2-d1; found g1"),
        ("red b1 d6 c5, blue e2 g1 b3", ["red e2-e1"], "reclaim e1 g1; last red e2-e1; found g1"),
        # A territory that is full already is not looked at until another piece arrives.
        ("red b1 d1 c5, blue e4 g1 b3", ["red c5-c4"], "last red c5-c4"),
    ],
)
def test_lids_are_lifted_when_the_territory_is_full(position, lines, clauses):
    text = game(position, *lines, options=WHEN_FULL)
    assert last_position(text).endswith(f"; turn blue; {clauses}")
    assert one(text, prove="all").proved_plies == len(lines)


def test_a_move_that_is_undone_has_lifted_no_lid():
    position = "red b1 d6 c5, blue e2 g1 b3"
    lines = ["red e2-e1", "blue challenge right", "blue b3-b4"]
    assert one(game(position, *lines, options=WHEN_FULL), prove="all").proved_plies == 3
    resumed = last_position(game(position, lines[0], options=WHEN_FULL))
    assert one(game(resumed, *lines[1:], options=WHEN_FULL), prove="all").proved_plies == 2
    unchallenged = game(position, lines[0], lines[2], options=WHEN_FULL)
    assert fault(one(unchallenged)).rule == "reclaim-required"


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("option", ["sideways=any-blocker", WHEN_FULL])
def test_engine_and_z3_agree_on_games_at_the_gates(option, seed):
    random, book = Random(seed), rule_book("chaos").with_options(dict([option.split("=")]))
    squares = crowded(random)
    lines = play(book, random, 14, TAGS | {"Position": coloured(squares)}).moves
    verdict = one(game(coloured(squares), *lines, options=option), prove="all", **PLAIN)
    assert (verdict.status, verdict.proved_plies) == ("legal", len(lines))

    # With the colours hidden, Z3 must find what trying each colouring finds.
    lids = f"? {' '.join(squares)}; unseen {' '.join(s for s in squares if s.endswith('1'))}"
    hidden = one(game(lids.removesuffix("; unseen "), *lines, options=option), **PLAIN)
    worlds = {
        colours: one(
            game(coloured(squares, colours), *lines, options=option), prove="none", **PLAIN
        )
        for colours in set(permutations(["red"] * 3 + ["blue"] * 3))
    }
    fitting = [colours for colours, world in worlds.items() if world.status == "legal"]
    seen = [{colours[at] for colours in fitting} for at in range(6)]
    forced = {square: min(c) for square, c in zip(squares, seen, strict=True) if len(c) == 1}
    assert (hidden.status, hidden.forced_colours) == ("legal", forced)
    for note in (finding.message for finding in hidden.findings if finding.rule == "stalled"):
        assert all(note in [f.message for f in worlds[colours].findings] for colours in fitting)
