import os
import pickle

import pytest
from attrs.exceptions import FrozenInstanceError
from calling import call
from helpers import ROOT, archive, fault, lines_of, one, tagged, write

import referee
from referee.games.registry import rule_book
from referee.judging.settings import named_book
from referee.rules.catalogue import find_game_type, game_ids, read_shipped_spec
from referee.rules.loading import build_checked_book

CLUB = ROOT / "specs/examples/club.toml"
RUSSIAN = 'extends = "russian"\n'


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (
            RUSSIAN + 'traits.crowning = "at_once"',
            "traits.crowning: cannot be 'at_once'; did you mean 'at-once'?",
        ),
        (
            RUSSIAN + "traits.kings_flie = true",
            "traits.kings_flie: unknown key; did you mean 'kings_fly'?",
        ),
        (RUSSIAN + "trait.kings_fly = true", "trait: unknown key; did you mean 'traits'?"),
        (RUSSIAN + 'traits.kings_fly = "no"', "traits.kings_fly: must be true or false, not 'no'"),
        (RUSSIAN + "board.files = true", "board.files: must be a whole number, not true"),
        (
            RUSSIAN + 'traits.precedence = ["cont"]',
            "traits.precedence: cannot be 'cont'; did you mean 'count'?",
        ),
        (RUSSIAN + 'traits.precedence = "count"', "traits.precedence: must be a list"),
        (RUSSIAN + "traits = 3", "traits: must be a table, not 3"),
        (
            RUSSIAN + 'engine = "reversi"',
            "engine: cannot be 'reversi'; known: chaos, dada, draughts",
        ),
        (RUSSIAN + "board.files = 40", "board.files: must be from 4 to 12, not 40"),
        ('extends = "goose"\ndice = 3', "dice: must be from 1 to 2, not 3"),
        ('extends = "dada"\nhorses = 0', "horses: must be from 1 to "),
        (RUSSIAN + 'traits.precedence = ["kings-first"]', 'traits.precedence: must have "count"'),
        (
            RUSSIAN + "draws.two-against-king.against_lone_king.pieces = [3, 1]",
            "draws.two-against-king.against_lone_king.pieces: must",
        ),
        (RUSSIAN + "board.home_ranks = [1, 5]", "board.home_ranks: must list ranks from 1 to 4"),
        (
            RUSSIAN + 'without = ["draw"]',
            "without: the parent has no 'draw'; did you mean 'draws'?",
        ),
        (RUSSIAN + 'draws.mine = { statement = "x" }', "draws.mine.plies: is missing"),
        (
            RUSSIAN + 'draws.king-moves.unless = "none"',
            "draws.king-moves.unless: must name a count",
        ),
        (
            RUSSIAN + 'rules.lifting.statment = "x"',
            "rules.lifting.statment: unknown key; did you mean 'statement'?",
        ),
        (RUSSIAN + 'id = "russian"', "id: unknown key"),
        ('extends = "rusian"', "extends: there is no rule book 'rusian'; did you mean 'russian'?"),
        ('extends = "club.toml"', "extends: the books extend each other in a cycle"),
        ('name = "Club"', "engine: is missing"),
        ("extends = russian", "this is not TOML: Invalid value (at line 1, column 11)"),
        (
            'extends = "dames"\nwhen."majority=yes".traits.kings_fly = false',
            'when."majority=yes": no such option; did you mean',
        ),
        (
            'extends = "dames"\nwhen."majority=on".traits.goal = "win"',
            'when."majority=on".traits.goal: cannot be',
        ),
        ('extends = "halma"\nwithout = ["options"]', "options.directions: is missing"),
        (
            'extends = "goose"\nsquares.move.x = 2',
            "squares.move.x: the keys of this table are numbers",
        ),
    ],
)
def test_a_mistake_is_named_with_its_file_and_key(text, error):
    with pytest.raises(referee.RefereeError) as raised:
        referee.Game(write("club.toml", text))
    assert str(raised.value).startswith(f"club.toml: {error}")


def test_a_mistake_in_a_parent_is_laid_to_the_parent():
    write("books/base.toml", RUSSIAN + "traits.may_reverse = 1")
    done = call("rules", write("books/club.toml", 'extends = "base.toml"'))
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "base.toml: traits.may_reverse" in done.stderr


@pytest.mark.parametrize("game", game_ids())
def test_each_shipped_book_passes_the_checks_and_is_frozen(game):
    book = build_checked_book(type(rule_book(game)), read_shipped_spec(game))
    assert pickle.loads(pickle.dumps(book)) is book
    with pytest.raises(FrozenInstanceError):
        book.name = "other"
    with pytest.raises(TypeError):
        book.rules["new"] = None


def test_a_users_book_is_judged_and_proved_by_its_own_traits():
    text = tagged("29-18", FEN="W:WK29:B1")
    assert one(text, game=CLUB, prove="all").proved_plies == 1
    refused = fault(one(text, game=CLUB, options={"kings": "short"}))
    assert (refused.proof.result, refused.source) == ("confirmed", "Club rules 4")
    assert "kings=flying" in refused.legal_under


def test_a_book_may_have_the_name_of_a_shipped_one_and_may_be_edited():
    for kings_fly, status in (("false", "illegal"), ("true", "legal")):
        book = write("russian.toml", f"{RUSSIAN}traits.kings_fly = {kings_fly}")
        assert one(tagged("a1-d4", FEN="W:WKa1:Bh6"), game=book).status == status


@pytest.mark.parametrize(("files", "ranks"), [(7, 7), (9, 6), (4, 4), (12, 5)])
def test_engine_and_z3_agree_on_a_board_of_another_size(files, ranks):
    board = f"board = {{ files = {files}, ranks = {ranks}, home_ranks = [1] }}"
    book = write("odd.toml", f'extends = "frisian"\n{board}')
    game = referee.Game(book)
    while len(game.moves) < 16 and (legal := game.legal_moves):
        game.push(legal[len(game.moves) % len(legal)])
    assert one(game.transcript(), game=book, prove="all").proved_plies == len(game.moves) > 2


def test_a_count_among_men_alone_is_kept():
    draw = 'draws.few = { statement = "Two pieces draw.", plies = 2, total = [2, 2] }'
    book = write("few.toml", RUSSIAN + draw)
    outcome = one(tagged("a1-b2 h8-g7", FEN="W:Wa1:Bh8"), game=book).outcome
    assert (outcome.rule, outcome.ply) == ("few", 2)


def test_workers_and_the_log_need_no_file():
    book = write("club.toml", 'extends = "international"\ntraits.men_capture_backward = false')
    games = archive("games.pdn", 1100, illegal_at=[1050])
    done = call("check", games, "--game", book, "-j", 2, "--db", "log.db", "--format", "jsonl")
    first = lines_of(done)
    assert ({verdict["game"] for verdict in first}, done.returncode) == ({"club"}, 1)
    os.remove(book)
    again = call("log", "show", 1050, "--again", "--format", "jsonl", "--db", "log.db")
    assert lines_of(again) == [first[1049]]


def test_a_tag_never_names_a_file():
    write("club.toml", RUSSIAN)
    assert fault(one(tagged("c3-d4", Game="club.toml"))).rule == "unknown-game"


def test_a_users_game_can_be_pickled_without_its_file():
    game = referee.Game(write("club.toml", RUSSIAN + "traits.kings_fly = false"), "W:WKa1:Bh6")
    os.remove("club.toml")
    assert pickle.loads(pickle.dumps(game)).legal_moves == ["a1-b2"]
    assert named_book(CLUB, {}).id == "club"


def test_each_game_type_finds_its_book():
    typed = {book.game_type: book.id for book in map(rule_book, game_ids()) if book.game_type}
    assert {number: find_game_type(number) for number in range(100)} == dict.fromkeys(
        range(100)
    ) | typed
