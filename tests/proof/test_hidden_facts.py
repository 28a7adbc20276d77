"""Z3's answers on unknown colours and lost layouts, against trying every world."""

from itertools import permutations, product
from random import Random

import pytest
from helpers import fault, judged, one, tagged
from hypothesis import given, settings
from hypothesis import strategies as st
from playing import play

from referee.games.registry import interpretations, rule_book
from referee.games.sampling import mutate_move
from referee.judging.hidden import list_possible_moves
from referee.notation.files.records import Record
from referee.notation.transcript import Transcript

randoms = st.integers(0, 2**32).map(Random)
PLAIN = {"prove": "none", "ignore": ["reading-dependent"]}
SQUARES = [f"{file}{rank}" for file in "bcde" for rank in (2, 3, 4, 7)]


def chaos(lines, position, players="red blue", pieces=3):
    return tagged("\n".join(lines), Game="chaos", Players=players, Pieces=pieces, Position=position)


def coloured(squares, colours):
    return ", ".join(f"{colour} {square}" for square, colour in zip(squares, colours, strict=True))


@pytest.mark.slow
@settings(max_examples=20)
@given(randoms)
def test_unknown_colours_against_brute_force(random):
    squares, truth = random.sample(SQUARES, 6), ["red"] * 3 + ["blue"] * 3
    tags = {
        "Game": "chaos",
        "Players": "red blue",
        "Pieces": "3",
        "Position": coloured(squares, truth),
    }
    played = play("chaos", random, 16, tags)
    lines = [
        line.rpartition(" ")[0] if "challenge" in line and random.random() < 0.4 else line
        for line in played.moves
    ]
    if random.random() < 0.6:
        at = random.randrange(len(lines))
        lines[at] = mutate_move(played.rules, lines[at], random)

    verdict = one(chaos(lines, f"? {' '.join(squares)}"), **PLAIN)
    worlds = {c: one(chaos(lines, coloured(squares, c)), **PLAIN) for c in set(permutations(truth))}
    furthest = max(world.plies for world in worlds.values())
    assert verdict.plies == furthest
    assert (verdict.status == "legal") == (furthest == len(lines))
    if verdict.status != "unreadable":
        fitting = [colours for colours, world in worlds.items() if world.plies == furthest]
        seen = [{colours[at] for colours in fitting} for at in range(6)]
        assert verdict.forced_colours == {
            s: min(c) for s, c in zip(squares, seen, strict=True) if len(c) == 1
        }
        outcomes = {worlds[colours].outcome for colours in fitting}
        assert verdict.outcome == (outcomes.pop() if len(outcomes) == 1 else None)


def test_the_contradiction_is_minimal():
    lines = ["red d5-d4 shows red", "blue b3-b4", "red f5-f4", "blue b4-b5", "red d4-d3 shows blue"]
    finding = fault(one(chaos(lines, "? d5 f5 g5 e6 b3 c4")))
    assert (finding.rule, finding.conflicting_lines) == ("impossible-colours", (6, 10))


def test_a_fault_that_needs_no_colour_keeps_its_id():
    position = "? d5 f5 g5 e6 b3 c4"
    assert fault(one(chaos(["red d5-d6"], position))).rule == "no-backward"
    lost = ["red d5-d4", "blue challenge wrong", "blue b3-b4"]
    assert fault(one(chaos(lost, position))).rule == "wrong-turn"


def test_a_long_game_with_24_lids():
    tags = {"Game": "chaos", "Players": "red blue green yellow"}
    games = (play("chaos", Random(seed), 200, tags) for seed in range(99))
    played = next(game for game in games if len(game.moves) == 200)
    start = played.rules.position(played.states[0])
    lids = "? " + " ".join(word.strip(",") for word in start.split() if word[1].isdigit())
    verdict = one(chaos(played.moves, lids, tags["Players"], 6), **PLAIN, proof_timeout=300)
    assert (verdict.status, verdict.plies) == ("legal", 200)
    assert verdict.forced_colours
    truth = {square: herd.split()[0] for herd in start.split(", ") for square in herd.split()[1:]}
    assert verdict.forced_colours.items() <= truth.items()


@settings(max_examples=20)
@given(st.lists(st.tuples(st.sampled_from("ab"), st.integers(1, 2)), min_size=1, max_size=5))
def test_a_lost_layout_against_brute_force(throws):
    places, lines, landed = {"a": 0, "b": 0}, [], set()
    for player, die in throws:
        places[player] += die
        landed.add(places[player])
        lines.append(f"{player} {die} -> {places[player]}")

    def plies(**layout):
        return one(tagged("\n".join(lines), Game="ladders", Players="a b", **layout), **PLAIN).plies

    def marked(effects, kind):
        return " ".join(str(s) for s, effect in zip(landed, effects, strict=True) if effect == kind)

    layouts = product("-tr", repeat=len(landed))
    assert plies() == max(plies(Tortoises=marked(e, "t"), Rabbits=marked(e, "r")) for e in layouts)


def test_a_whole_game_of_ladders_without_its_layout():
    played = play("ladders", Random(1))
    verdict = one(tagged("\n".join(played.moves), Game="ladders", Players=played.tags["Players"]))
    assert (verdict.status, verdict.outcome) == ("legal", one(played.text()).outcome)
    assert [finding.rule for finding in verdict.findings] == ["partial-rules", "assumed-ladder"]


def possible(lines, **tags):
    transcript = Transcript(Record(tagged("\n".join(lines), **tags)))
    return list_possible_moves(interpretations(rule_book(tags["Game"]), transcript)[0], 60)


@settings(max_examples=10)
@given(randoms)
def test_the_possible_moves_are_those_of_all_colourings(random):
    squares, truth = random.sample(SQUARES, 6), ["red"] * 3 + ["blue"] * 3
    tags = {"Game": "chaos", "Players": "red blue", "Pieces": "3"}
    played = play("chaos", random, 7, tags | {"Position": coloured(squares, truth)})
    lines = [line.rpartition(" ")[0] if "challenge" in line else line for line in played.moves]
    expected = set()
    for colours in set(permutations(truth)):
        replay = judged(chaos(lines, coloured(squares, colours)), **PLAIN).replay
        if replay.fault is None:
            expected.update(replay.rules.spelled_moves(replay.final))
    assert set(possible(lines, **tags, Position=f"? {' '.join(squares)}")) == expected


def test_a_square_once_seen_has_one_possible_effect():
    lines = possible(["a 4 -> 14"], Game="ladders", Players="a b")
    assert [line for line in lines if line.startswith("b 4 ")] == ["b 4 -> 14"]
    # A ladder is no rabbit, so a does not throw again.
    assert len(lines) == 1 + 5 * 99


def test_a_piece_that_went_into_a_territory_unseen_may_be_home():
    lines = ["red d2-d1", "blue b3-b4"]
    replay = judged(chaos(lines, "red b1, ? d2 e4 g5 b3 c4")).replay
    assert replay.rules.position(replay.final).startswith("red b1, ? b4 c4 d1 e4 g5;")
    assert "; unseen d1" in replay.rules.position(replay.final)
    position = "red b1 c1, blue g5 b4, ? d1 c4"
    assert one(chaos(["red c4-c3 shows blue"], position)).status == "illegal"
    assert one(chaos([], f"{position}; unseen d1")).forced_colours == {}
