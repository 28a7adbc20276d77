"""Z3 follows whole games of the families other than draughts, and catches a wrong transition."""

from random import Random

import pytest
from attrs import evolve
from helpers import ROOT, fault, one, rules, tagged
from playing import OTHERS, play

from referee.analysis.verify import verify
from referee.games.chaos.engine import Chaos
from referee.games.dada.engine import Track
from referee.games.halma.engine import Halma
from referee.games.race import engine as race
from referee.games.race.engine import Race
from referee.games.stakes.book import StakesState
from referee.games.stakes.engine import Stakes
from referee.games.trophy.engine import TrophyRace
from referee.games.turns import Turns, replace_item
from referee.games.wolf.engine import WolfAndSheep
from referee.judging.settings import named_book

GOOSE_63 = ROOT / "specs/examples/goose-63.toml"
TWO = {"Players": "red blue"}


def changed(owner, name, change):
    """A bug that spoils what a method gives back."""
    method = getattr(owner, name)
    return owner, name, lambda self, *arguments: change(method(self, *arguments), *arguments)


def never_bumps(self, herds, player, start, end):
    herd = [end if horse == start else horse for horse in herds[player]]
    return replace_item(herds, player, tuple(sorted(herd)))


def forgets_the_stakes(after, *_):
    return StakesState(after.held, after.named[-2:], after.bidder)


def leaves_a_copy(after, before, _):
    return evolve(after, sides=(after.sides[0] | before.sides[0], after.sides[1]))


CHAOS = {"Game": "chaos", "Pieces": 3, **TWO}
# Each game is legal, or has a foul, by the true rules. With the bug, the engine has it otherwise.
PLANTED = {
    "a turn is never lost": (
        (Turns, "after_lost_turn", lambda self, player: self),
        tagged("red 6\nblue 1\nblue 1", Game="goose", **TWO),
    ),
    "a horse is never bumped": (
        (Track, "moved", never_bumps),
        tagged("red 1+2 30-33\nblue 1+2 pass", Game="dada", Position="red 30, blue 5", **TWO),
    ),
    "the first stake is forgotten": (
        changed(Stakes, "play", forgets_the_stakes),
        tagged(
            "red stake 1\nblue raise 2\nred raise 4\nblue raise 8\nred fold -> red 1",
            Game="stakes",
            Options="fold=first",
            **TWO,
        ),
    ),
    "a horse moves twice": (
        changed(TrophyRace, "play", lambda after, before, _: evolve(after, turn=before.turn)),
        tagged("red 2 1-3\nblue 2 11-13", Game="trophy-race", **TWO),
    ),
    "a duty never arises": (
        changed(Chaos, "play", lambda after, *_: evolve(after, duties=0)),
        tagged("red g2-g1\nblue b3-b4", Position="red d5 b1 c1, blue b3 f5 g2", **CHAOS),
    ),
    "a sheep is left behind": (
        changed(WolfAndSheep, "play", leaves_a_copy),
        tagged("1. 46-41 28-32 2. 47-42 32-37", Game="wolf-and-sheep", FEN="W:W46,47:B28"),
    ),
    "a man is left behind": (
        changed(Halma, "play", leaves_a_copy),
        tagged("1. b2-d4 i9-g7 2. a1-b2", Game="halma"),
    ),
    "a piece starts one square on": (
        changed(Race, "start", lambda state, *_: evolve(state, squares=(1, 0))),
        tagged("red 1 -> 1", Game="goose", **TWO),
    ),
    "the wolf is never encircled": (
        (WolfAndSheep, "ending", lambda self, state: None),
        tagged("1. 11-7", Game="wolf-and-sheep", FEN="W:W6,11:B1"),
    ),
    "the wrong player wins": (
        changed(Race, "ending", lambda end, _: end and evolve(end, winner="blue")),
        tagged("red 3", Game="goose", Position="red 58", **TWO),
    ),
    "a turn is never lost, in a lost layout": (
        (Turns, "after_lost_turn", lambda self, player: self),
        tagged("red 1 -> 1\nblue 2 -> 2\nblue 3 -> 5\nblue 2 -> 7\nred 1 -> 2\nblue 1 -> 8\n"
               "blue 1 -> 9", Game="ladders", **TWO),
    ),
    "no counting back, in a lost layout": (
        (race, "count_back", min),
        tagged("red 5 -> 96", Game="ladders", Position="red 97", **TWO),
    ),
    "a duty never arises, under unknown colours": (
        changed(Chaos, "play", lambda after, *_: evolve(after, duties=0)),
        tagged("red g2-g1 shows blue", Position="red b1 c1, ? d5 b3 f5 g2", **CHAOS),
    ),
}  # fmt: skip


@pytest.mark.parametrize(("bug", "text"), PLANTED.values(), ids=PLANTED)
def test_a_planted_bug_is_never_confirmed(bug, text, monkeypatch):
    assert one(text, prove="all").status in ("legal", "illegal")
    monkeypatch.setattr(*bug)
    verdict = one(text, prove="all")
    assert (verdict.status, fault(verdict).rule) == ("undecided", "proof-disagrees")
    proofs = [finding.proof for finding in verdict.findings if finding.proof]
    assert not [p for p in proofs if p.result == "confirmed" and p.scope != "move"]


@pytest.mark.parametrize("game", [*OTHERS, GOOSE_63], ids=str)
def test_z3_follows_a_game_to_its_end_from_any_position(game):
    book = named_book(game, {})
    games = (play(book, Random(seed), 150) for seed in range(99))
    played = next(game for game in games if game.rules.ending(game.states[-1]))
    for first in (0, len(played.moves) // 2, len(played.moves)):
        position = {book.FORM.position_tag: played.rules.position(played.states[first])}
        moves = "\n".join([*played.moves[first:], played.moves[-1]])
        verdict = one(tagged(moves, **played.tags | position), game=game, prove="all")
        assert verdict.proved_plies == len(played.moves) - first
        foul = fault(verdict)
        assert (foul.rule, foul.proof.result, foul.proof.scope) == (
            "game-over",
            "confirmed",
            "game",
        )


@pytest.mark.parametrize("game", [*OTHERS, GOOSE_63], ids=str)
def test_verify_reaches_every_rule(game):
    results = list(verify(named_book(game, {}), 50, 1, 120))
    assert [result.result for result in results] == [result.expected for result in results]


def test_verify_names_the_rules_that_it_did_not_reach():
    *_, result = verify(named_book("stakes", {}), 1, 1, 120)
    assert result.result == "incomplete"
    assert "bad-raise" in result.unexercised


def test_an_impossible_position_confirms_nothing(monkeypatch):
    monkeypatch.setattr(*changed(Stakes, "play", lambda after, *_: evolve(after, held=(15, 15))))
    verdict = one(tagged("red stake 2\nblue raise 0", Game="stakes", **TWO))
    assert (verdict.status, fault(verdict).rule) == ("undecided", "proof-disagrees")


def test_only_z3_can_judge_hidden_facts():
    verdict = one(tagged("red 4 -> 14\nblue 4 -> 4", Game="ladders", **TWO))
    assert (fault(verdict).rule, fault(verdict).proof.scope) == ("inconsistent-board", "alone")


@pytest.mark.parametrize(
    ("position", "line", "rest"),
    [
        ("red 0", "red 6+3", 26),
        ("red 0", "red 4+5", 53),
        ("red 0", "red 2+4", 12),
        ("red 0", "red 1+4", 10),
        ("red 10", "red 2+2", 22),
        ("red 1", "red 1+3", 13),
        ("red 39", "red 1+2", 39),
        ("red 55", "red 1+2", 0),
        ("red 61", "red 3+3", 53),
        ("red 60", "red 3+4", 52),
        ("red 62", "red 4+5", 55),
    ],
)
def test_goose_on_63_squares(position, line, rest):
    verdict = one(tagged(line, Position=position, **TWO), game=GOOSE_63, prove="all")
    assert (verdict.proved_plies, verdict.position.split(",")[0]) == (1, f"red {rest}")


def test_a_player_waits_in_the_well_until_relieved():
    lines = "red 1+2\nblue 1+1\nred pass\nblue 1+2\nred 1+1\nblue 1+1"
    text = tagged(lines, Position="red 28, blue 26", **TWO)
    verdict = one(text, game=GOOSE_63, prove="all")
    assert (verdict.proved_plies, verdict.position) == (4, "red 33, blue 31; turn blue")
    assert "blue waits on 31 until another comes" in fault(verdict).message


def test_the_example_of_goose_on_63_squares():
    verdict = one(GOOSE_63.with_suffix(".txt").read_text(), game=GOOSE_63, prove="all")
    assert (rules(verdict), verdict.outcome.winner, verdict.proved_plies) == ([], "cat", 23)
