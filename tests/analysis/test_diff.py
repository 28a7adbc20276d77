import json
from pathlib import Path

import pytest
from calling import call
from helpers import one

import referee
from referee.analysis.diff import moves
from referee.analysis.diff.examples import Direction
from referee.analysis.diff.settings import find_changed_settings
from referee.games.registry import rule_book
from referee.judging.settings import named_book
from referee.proof import comparison
from referee.rules.catalogue import game_ids

# Each value of each option, but for those that a game only inherits.
OPTIONS = [
    pytest.param(book, other, id=f"{book.id}-{setting}")
    for book in map(rule_book, game_ids())
    for option, setting, other in book.other_options()
    if option.key in book.spec.layers[0].table.get("options", ())
]
LIMITED_KINGS = 'extends = "english"\ntraits.king_move_limit = 2'
ONLY_SETTINGS = ("options.", "draws.", "board.square_one")


def own_book(text):
    Path("own.toml").write_text(text)
    return "own.toml"


def assert_borne_out(example, a, b):
    allowing, refusing = (a, b) if example.legal_in == "a" else (b, a)
    assert one(example.transcript, **allowing).status == "legal"
    refused = one(example.transcript, **refusing)
    assert refused.status == ("undecided" if example.rule == "unconfirmed-rule" else "illegal")
    assert example.rule in [finding.rule for finding in refused.findings]


@pytest.mark.parametrize(("book", "other"), OPTIONS)
@pytest.mark.slow
def test_every_option_has_an_example_unless_it_is_about_draws_or_names(book, other):
    settings = find_changed_settings(book, other)
    assert any(key.startswith("options.") for key in settings)
    is_about_moves = len(settings) == 1 or not all(k.startswith(ONLY_SETTINGS) for k in settings)
    if is_about_moves:
        # One example is enough, so the second direction is searched only if the first has none.
        found = (
            moves.prove_inclusion(Direction(side, a, b), moves.pair_surveys(a, b))[1]
            for side, a, b in (("b", other, book), ("a", book, other))
        )
        example = next(filter(None, found))
        assert_borne_out(example, {"game": book.id}, {"game": book.id, "options": other.chosen})


def test_russian_and_brazilian_part_with_three_pieces():
    found = referee.diff("russian", "brazilian", timeout=600)
    assert found.settings["traits.crowning"] == ("at-once", "at-end")
    assert (found.a_in_b, found.b_in_a) == ("no", "no")
    assert [(e.legal_in, e.pieces, e.is_smallest) for e in found.examples] == [
        ("a", 3, True),
        ("b", 3, True),
    ]
    for example in found.examples:
        assert_borne_out(example, {"game": "russian"}, {"game": "brazilian"})


def test_spanish_and_portuguese_differ_only_in_their_draws():
    done = call("diff", "spanish", "portuguese", "--format", "jsonl")
    found = json.loads(done.stdout)
    assert (found["a_in_b"], found["b_in_a"], found["examples"]) == ("proved", "proved", [])
    assert {key.split(".")[0] for key in found["settings"]} == {"draws"}
    assert "6 jumps" in found["bound"]
    assert done.returncode == 1


@pytest.mark.parametrize("game", ["goose", "ladders", "stakes", "trophy-race", "wolf-and-sheep"])
def test_other_words_are_no_difference(game):
    copy = own_book(f'extends = "{game}"\nname = "Ours"\nsource = "Us"')
    done = call("diff", game, copy)
    assert "No setting differs." in done.stdout
    assert done.returncode == 0


@pytest.mark.parametrize(
    ("game", "planted", "kind"),
    [
        ("spanish", 'traits.precedence = ["count"]', "move"),
        ("goose", "squares.move = { 50 = -1 }", "move"),
        ("goose", "squares.lose_turn = [6, 18, 24, 39, 48, 50]", "effect"),
    ],
)
def test_a_planted_difference_is_found_and_not_proved_away(game, planted, kind):
    changed = own_book(f'extends = "{game}"\n{planted}')
    found = referee.diff(game, changed, timeout=600)
    assert found.b_in_a == "no"
    assert found.examples[-1].kind == kind
    assert_borne_out(found.examples[-1], {"game": game}, {"game": changed})


def test_an_example_has_the_count_that_only_one_book_keeps():
    a, b = rule_book("english"), named_book(own_book(LIMITED_KINGS), {})
    _, example = moves.prove_inclusion(Direction("a", a, b), moves.pair_surveys(a, b))
    assert (":Q" in example.position, example.pieces) == (True, 3)
    # In some of the smallest positions the barred king has the only move, which ends the game.
    assert example.rule in ("king-move-limit", "game-over")


def test_a_difference_with_no_example_is_unknown(monkeypatch):
    monkeypatch.setattr(moves, "find_example", lambda *_: None)
    found = referee.diff("stakes", "stakes", options_b={"half": "down"})
    assert (found.a_in_b, found.b_in_a, found.examples) == ("unknown", "unknown", ())


def test_a_theory_with_no_legal_move_proves_nothing(monkeypatch):
    monkeypatch.setattr(comparison, "claim_legal", lambda _: "false")
    assert referee.diff("stakes", "stakes").a_in_b == "unknown"


def test_running_out_of_time_is_not_alike():
    done = call("diff", "dames", "dames", "--timeout", "0.000001", "--format", "jsonl")
    found = json.loads(done.stdout)
    assert (found["a_in_b"], found["b_in_a"], found["differs"]) == ("unknown", "unknown", None)
    assert done.returncode == 3


@pytest.mark.parametrize(
    ("a", "b", "key"), [("dames", "goose", "engine"), ("dames", "russian", "board.files")]
)
def test_books_with_no_shared_board_differ_in_their_settings(a, b, key):
    found = referee.diff(a, b)
    assert key in found.settings
    assert (found.differs, found.a_in_b, found.bound) == (True, "unknown", None)
    assert "The moves are not compared" in call("diff", a, b).stdout


def test_the_text_has_a_diagram_and_a_transcript():
    text = call("diff", "chaos", "chaos", "--option-b", "sideways=ahead-blocked").stdout
    for part in ("Only B allows red ", "no-sideways", "R red, B blue", '[Pieces "3"]'):
        assert part in text


@pytest.mark.parametrize("flags", [("--option-a", "half=sideways"), ("--timeout", "0")])
def test_a_wrong_flag_is_a_usage_error(flags):
    assert call("diff", "stakes", "stakes", *flags).returncode == 2
