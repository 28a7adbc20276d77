"""The theorems about the engines' code: they hold, and they fail where a bug is planted."""

import ast
import json
import sys
from functools import reduce
from pathlib import Path
from types import CodeType

import pytest
from calling import call
from helpers import write

from referee.analysis.engine_proofs import prove_engine, prove_theorem
from referee.games.draughts import board, engine, tables
from referee.games.draughts.tables import tables_of
from referee.games.registry import list_family_books
from referee.judging.settings import named_book
from referee.theorems import chaos, draughts, source

SMALL = "board = { files = 6, ranks = 6, home_ranks = [1] }"
TWO_PLAYERS = 'extends = "chaos"\nplayers = [2, 2]'
BOARD, CAPTURES, POSITION, TABLES = (
    f"referee.games.draughts.{name}" for name in ("board", "captures", "position", "tables")
)
SLOW = pytest.mark.slow
needs_pure_build = pytest.mark.skipif(
    not board.__file__.endswith(".py"), reason="compiled code cannot be changed"
)


def own_book(text):
    """The name is the test's own, since an engine's tables are cached for each book."""
    path = Path(f"{Path.cwd().name}.toml").resolve()
    path.write_text(text)
    return named_book(path, {}), path


def small_book(parent, more=""):
    return own_book(f'extends = "{parent}"\n{SMALL}\n{more}')


def for_white(book, kind):
    duty, _, quiet, _ = draughts.theorems(book)
    return {"duty": duty, "quiet": quiet, "capture": next(draughts.capture_theorems(book))}[kind]


def functions_in(code):
    for inner in (constant for constant in code.co_consts if isinstance(constant, CodeType)):
        yield inner
        yield from functions_in(inner)


@pytest.fixture
def plant(monkeypatch):
    """Changes a function, both as it runs and as its source is read."""
    # `check` tries a foul under the shipped variants, whose tables would be cached with the bug.
    for book in list_family_books("draughts"):
        tables_of(book)

    def change(module, name, old, new):
        text, read = source.read_module(module), source.read_module
        assert text.count(old) == 1
        text = text.replace(old, new)
        (code,) = (c for c in functions_in(compile(text, module, "exec")) if c.co_qualname == name)
        monkeypatch.setattr(reduce(getattr, name.split("."), sys.modules[module]), "__code__", code)
        monkeypatch.setattr(source, "read_module", lambda m: text if m == module else read(m))

    yield change
    # `check` tries the shipped variants too, so their tables may have been built with the bug.
    tables.tables_of.cache_clear()
    engine.draughts.cache_clear()
    engine.list_conventions.cache_clear()


def assert_borne_out(row, path):
    assert (row.kind, row.result, row.expected) == ("engine", "counterexample", "proved")
    write("failure.txt", row.transcript)
    options = ("--game", path, "--prove", "all", "--no-log", "--format", "jsonl")
    findings = json.loads(call("check", "failure.txt", *options).stdout)["findings"]
    assert "proof-disagrees" in [finding["rule"] for finding in findings]


def test_verify_proves_the_source_of_the_installed_engine():
    """This is the test for the compiled build, too."""
    _, path = small_book("international")
    done = call("verify", path, "--samples", 0, "--format", "jsonl")
    rows = [row for row in map(json.loads, done.stdout.splitlines()) if row["kind"] == "engine"]
    assert [row["result"] for row in rows] == ["proved"] * 4


@pytest.mark.slow
@pytest.mark.parametrize(
    ("parent", "more"),
    [
        ("italian", ""),
        ("breakthrough", ""),
        ("russian", "traits.capture_required = false"),
        ("english", "traits.king_move_limit = 2"),
    ],
)
def test_the_theorems_hold_for_a_users_book(parent, more):
    book, _ = small_book(parent, more)
    theorems = [for_white(book, "quiet"), for_white(book, "capture")]
    assert [prove_theorem(theorem, 120).result for theorem in theorems] == ["proved"] * 2


EDGE_MASK = (TABLES, "Axis.__init__", "starts if way in ways", "starts & starts - 1 if way in ways")
FAR_RAY = (
    CAPTURES,
    "capturers",
    "while cell != EDGE and free >> cell & 1:",
    "while cell != EDGE and free >> cell & 1 and cell - king < 12:",
)
LONG_GLIDE = (
    POSITION,
    "Position.targets",
    "while target != EDGE and free >> target & 1:",
    "while target != EDGE and free >> target & 1 and target - cell < 20:",
)
PHANTOM = (CAPTURES, "capturers", "axis.up & (free >> axis.span)", "axis.up")
NOT_CROWNED = (BOARD, "Board.play_plain", "kings or side.far_row & target or not", "kings or not")
LATE_LIMIT = (POSITION, "Position.barred_king", "limit <= self.own_run", "limit < self.own_run")
KING_STAYS = (BOARD, "Board.play", "kings & (taken | origin)", "kings & origin")
NO_SECOND_JUMP = (CAPTURES, "CaptureSearch._jump", "way ^ 1 == came and not", "came == 2 or not")


@needs_pure_build
@pytest.mark.parametrize(
    ("bug", "parent", "kind"),
    [
        pytest.param(EDGE_MASK, "english", "duty", id="one bit of an edge mask"),
        pytest.param(FAR_RAY, "international", "duty", id="a king's far ray"),
        pytest.param(LONG_GLIDE, "international", "quiet", id="a king's long glide"),
        pytest.param(PHANTOM, "english", "duty", id="a capture that is not there"),
        pytest.param(NOT_CROWNED, "english", "quiet", id="the fast loop does not crown"),
        pytest.param(LATE_LIMIT, "frisian", "quiet", id="a king moves too often", marks=SLOW),
        pytest.param(KING_STAYS, "english", "capture", id="a taken king leaves its crown"),
        pytest.param(NO_SECOND_JUMP, "brazilian", "capture", id="a missed jump", marks=SLOW),
    ],
)
def test_a_planted_bug_fails_a_theorem_and_check_bears_it_out(plant, bug, parent, kind):
    plant(*bug)
    book, path = small_book(parent)
    assert_borne_out(prove_theorem(for_white(book, kind), 120), path)


@needs_pure_build
def test_a_third_way_in_that_is_forgotten_fails_the_theorem_of_chaos(plant):
    ways_in = "if self.seat.territory >> near & 1]"
    plant("referee.games.chaos.paths", "Paths.ways_in", ways_in, f"{ways_in}[:2]")
    book, path = own_book(TWO_PLAYERS)
    assert_borne_out(prove_theorem(next(chaos.theorems(book)), 120), path)


@pytest.mark.slow
@needs_pure_build
def test_a_failure_is_printed_with_its_position_and_fails_the_command(plant):
    plant(*LONG_GLIDE)
    done = call("verify", small_book("brazilian")[1], "--samples", 0)
    assert "UNEXPECTED: counterexample (every position with White to move)" in done.stdout
    assert '    [FEN "W:WKa1:B' in done.stdout
    assert done.returncode == 1


@needs_pure_build
def test_a_failure_that_check_does_not_show_is_said_to_be_so(plant):
    """The fast loop refuses a legal move, which the careful replay then accepts."""
    plant(BOARD, "Board.play_plain", "if end < 0 or", "if end < 1 or")
    row = prove_theorem(for_white(small_book("english")[0], "quiet"), 120)
    assert row.result == "counterexample that does not replay"


@needs_pure_build
@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("found = sum([0])", "`[0]` is not known"),
        ("found = 0; check_time(NO_PATH.clear())", "is not known"),
        ("found = max(0, 0)", "max is not a function of the engine"),
        ("found = own % 7 * 0", "the operator mod is used on a mask"),
        ("tables.mask = found = 0", "is not known"),
        ("found = 0; tables.mask |= 0", "`tables.mask` is changed in place"),
        ("found = 0; NO_PATH.clear()", "is not a function of the engine"),
        ("found = own.bit_length() * 0", "the highest bit of a mask is not known"),
    ],
)
def test_code_that_is_not_understood_stops_the_proof(plant, code, reason):
    plant(CAPTURES, "capturers", "    found = 0\n", f"    {code}\n")
    row = prove_theorem(for_white(small_book("english")[0], "duty"), 120)
    assert row.result == "not understood"
    assert row.detail.startswith(f"{CAPTURES}, line ")
    assert reason in row.detail


@needs_pure_build
@pytest.mark.parametrize("test", ["self.own == 0", "self.own.bit_count()", "self.own in {0}"])
def test_code_that_is_not_understood_stops_the_proof_of_chaos(plant, test):
    plant(
        "referee.games.chaos.paths", "Paths.blockers", "ignored = 0 if", f"ignored = 0 if {test} or"
    )
    book, _ = own_book(TWO_PLAYERS)
    assert prove_theorem(next(chaos.theorems(book)), 120).result == "not understood"


def test_a_missing_source_stops_the_proof(monkeypatch):
    monkeypatch.setattr(source, "INSTALLED_IN", Path("gone"))
    row = prove_theorem(for_white(small_book("english")[0], "duty"), 120)
    assert row.result == "not understood"
    assert row.detail.startswith(f"cannot read {Path('gone/referee/games/draughts/state.py')}")


def test_what_is_not_proved_in_time_is_reported_so():
    rows = prove_engine(named_book("international", {}), 1e-6)
    assert [row.result for row in rows] == ["timeout"] * 4


@needs_pure_build
def test_a_theorem_about_no_move_is_vacuous(plant):
    plant(CAPTURES, "CaptureSearch.find", "return self._found_rank ==", "return -2 ==")
    assert prove_theorem(for_white(small_book("english")[0], "capture"), 120).result == "vacuous"


def test_the_code_that_the_proofs_pass_over_changes_no_part_of_the_position():
    parts = {"own", "enemy", "kings", "turn", "own_king", "own_run", "enemy_king", "enemy_run"}
    functions = ast.walk(ast.parse(source.read_module(BOARD)))
    changing = {
        function.name
        for function in functions
        if isinstance(function, ast.FunctionDef)
        for node in ast.walk(function)
        if isinstance(node, ast.Attribute)
        if isinstance(node.ctx, ast.Store) and node.attr in parts
    }
    assert changing == {"play", "play_plain"}


@pytest.mark.slow
@pytest.mark.parametrize("game", ["international", "russian", "english"])
def test_a_mans_single_capture_is_proved(game):
    theorems = draughts.capture_theorems(named_book(game, {}))
    assert [prove_theorem(theorem, 600).result for theorem in theorems] == ["proved"] * 2


@pytest.mark.slow
@pytest.mark.parametrize("game", ["international", "russian", "english"])
def test_the_duty_and_quiet_moves_are_proved(game):
    assert [row.result for row in prove_engine(named_book(game, {}), 600)] == ["proved"] * 4


@pytest.mark.slow
def test_verify_proves_sideways_steps_for_every_option():
    done = call("verify", "chaos", "--samples", 0, "--proof-timeout", 600, "--format", "jsonl")
    rows = [row for row in map(json.loads, done.stdout.splitlines()) if row["kind"] == "engine"]
    assert [row["result"] for row in rows] == ["proved"] * 6
    assert done.returncode == 0
