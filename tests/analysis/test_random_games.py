"""Whole random games in every game, and the engine against Z3."""

from random import Random

import pytest
from helpers import fault, judged, one, rules
from hypothesis import given, settings
from hypothesis import strategies as st
from playing import DRAUGHTS, OTHERS, play

from referee.analysis.verify import check_trial, draw_trials
from referee.games.registry import rule_book
from referee.games.sampling import mutate_move
from referee.model.errors import Unreadable

randoms = st.integers(0, 2**32).map(Random)
SCORES = ("1-1", "4-6", "6-4", "5-5", "1-9", "9-1")
CHAOS_HOMES = {2: "1 8", 3: "1 a 8", 4: "1 a 8 h"}


def winner_by_the_text(played):
    """Who has won, read off the last line and position without the engine's `end`."""
    game, last = played.rules.book.id, played.moves[-1]
    position = played.rules.placement(played.states[-1])
    if game in ("goose", "ladders"):
        return last.split()[0] if last.endswith("61" if game == "goose" else "99") else None
    if game == "stakes":
        return next(count.split()[0] for count in position.split(", ") if count.endswith(" 0"))
    if game == "chaos":
        homes = CHAOS_HOMES[len(played.rules.players)].split()
        herds = [herd.split() for herd in position.split(", ")]
        pairs = zip(herds, homes, strict=True)
        return next(name for (name, *squares), home in pairs if all(home in s for s in squares))
    if game == "wolf-and-sheep":
        return "black" if int(position.rpartition("B")[2]) >= 46 else "white"
    if game == "halma":
        return "white" if last[-2] > "e" or last.endswith("10") else "black"
    return last.split()[0]


@pytest.mark.parametrize("game", DRAUGHTS)
@settings(max_examples=6)
@given(randoms)
def test_random_draughts_games_are_accepted(game, random):
    played = play(game, random)
    verdict = one(played.text())
    assert (verdict.status, verdict.plies) == ("legal", len(played.moves))
    # The quick loop and the careful one must come to the same end.
    careful = judged(played.text())
    assert careful.verdict() == verdict
    assert played.rules.position(careful.replay.final) == played.rules.position(played.states[-1])


@pytest.mark.parametrize("game", OTHERS)
def test_random_games_are_accepted_with_the_right_winner(game):
    ended = []

    @settings(max_examples=12)
    @given(randoms)
    def accept(random):
        played = play(game, random)
        verdict = one(played.text(), prove="none")
        assert (verdict.status, verdict.plies) == ("legal", len(played.moves))
        if verdict.outcome is not None:
            assert verdict.outcome.winner == winner_by_the_text(played)
            ended.append(verdict)

    accept()
    assert ended


@pytest.mark.parametrize("game", DRAUGHTS + OTHERS)
@settings(max_examples=4)
@given(randoms)
def test_one_changed_move_is_caught_at_its_ply(game, random):
    played = play(game, random, 40)
    while True:
        at = random.randrange(len(played.moves))
        changed = mutate_move(played.rules, played.moves[at], random)
        try:
            is_legal = played.rules.successors(played.states[at], played.rules.parse(changed))
        except Unreadable:
            continue
        # In goose, a `pass` on a square that only some throws leave is a line without its throw.
        may_be_incomplete = game == "goose" and changed.endswith(" pass")
        if not (is_legal or may_be_incomplete or changed in SCORES):
            break
    verdict = one(played.text([*played.moves[:at], changed]))
    assert (verdict.status, verdict.plies, fault(verdict).ply) == ("illegal", at, at + 1)
    assert fault(verdict).proof.result == "confirmed"


def every_reading(game):
    book = rule_book(game)
    others = [other for _, _, other in book.other_options()]
    differ = [o for o in others if book.engine != "draughts" or o.traits != book.traits]
    return [pytest.param(b, id=f"{game}{list(b.chosen.values())}") for b in (book, *differ)]


@pytest.mark.parametrize("book", [b for game in DRAUGHTS + OTHERS for b in every_reading(game)])
@settings(max_examples=2)
@given(randoms)
def test_engine_and_z3_agree(book, random):
    for trial in draw_trials(book, random, 8):
        assert check_trial(trial, 120) == "confirmed", (
            trial.rules.position(trial.state),
            trial.text,
        )


@pytest.mark.parametrize("game", ["international", "frisian", "turkish", *OTHERS])
def test_every_move_of_a_game_can_be_proved(game):
    played = play(game, Random(3), 25)
    verdict = one(played.text(), prove="all")
    assert verdict.proved_plies == verdict.plies == len(played.moves)
    assert "proof-disagrees" not in rules(verdict)
