"""`check --baseline`: known findings are neither shown nor counted."""

import json
from pathlib import Path

import pytest
from calling import call
from helpers import ILLEGAL, LEGAL, lines_of, query, write

FOUL = f'[White "Zoé"]\n{ILLEGAL}'
OTHER_FOUL = f'[White "Bert"]\n{ILLEGAL}'
GARBLED = '[GameType "20"]\n1. 32-28 19-2z 2. 28x19 *\n'
WARNED = '[GameType "20"]\n[Result "2-0"]\n1. 32-28 0-2\n'


def check(*arguments, baseline="known.jsonl"):
    return call("check", *arguments, "--baseline", baseline, "--prove", "none", "--db", "log.db")


def accept(*paths, **options):
    done = check(*paths, "--update-baseline", **options)
    assert done.returncode == 0, done.stderr
    return done


def stored(name="known.jsonl"):
    return [json.loads(line) for line in Path(name).read_text("utf-8").splitlines()]


def test_known_findings_are_hidden_and_a_new_one_fails():
    write("a.pdn", "\n".join([FOUL, LEGAL, GARBLED, WARNED]))
    assert "0 known, 3 added, 0 gone" in accept("a.pdn").stdout
    done = check("a.pdn", "--strict")
    assert (done.returncode, "-->" in done.stdout) == (0, False)
    assert "1 illegal" in done.stdout and "baseline: 3 known, 0 new, 0 gone" in done.stdout
    assert query("log.db", "SELECT count(*) FROM verdicts WHERE status = 'illegal'") == [(2,)]
    write("b.pdn", OTHER_FOUL)
    done = check("a.pdn", "b.pdn")
    assert (done.returncode, "Bert" in done.stdout, "Zoé" in done.stdout) == (1, True, False)


@pytest.mark.parametrize(
    ("text", "flags", "code"), [(GARBLED, [], 3), (WARNED, [], 0), (WARNED, ["--strict"], 1)]
)
def test_a_new_finding_gives_its_own_exit_code(text, flags, code):
    accept(write("a.pdn", FOUL))
    done = check(write("a.pdn", f"{FOUL}\n{text}"), *flags)
    assert (done.returncode, done.stdout.count("-->")) == (code, 1)


@pytest.mark.parametrize(
    "moved",
    [
        f"{LEGAL}\n\n{FOUL}\n{LEGAL}".encode(),
        FOUL.replace("\n", "\r\n").encode("cp1252"),
        FOUL.encode("utf-16"),
        FOUL.encode("utf-8-sig"),
        f"Club games of May\n\n{FOUL}".encode(),
        f"% saved by hand\n{FOUL}\n% round 2\n\n{LEGAL}".encode(),
    ],
)
def test_a_finding_stays_known_when_its_game_moves(moved):
    accept(write("games/a.pdn", FOUL))
    Path("games/a.pdn").unlink()
    Path("games/b.pdn").write_bytes(moved)
    done = check("games")
    assert (done.returncode, "1 known" in done.stdout, "0 gone" in done.stdout) == (0, True, True)


@pytest.mark.parametrize("change", [("Zoé", "Zoe"), ("19-23", "19-23 {!}"), ("*", "* {Appealed}")])
def test_a_finding_is_new_when_its_game_changes(change):
    accept(write("a.pdn", FOUL))
    done = check(write("a.pdn", FOUL.replace(*change)))
    assert (done.returncode, "0 known, 1 new, 1 gone" in done.stdout) == (1, True)


def test_the_file_does_not_depend_on_order_or_on_the_working_folder(monkeypatch):
    accept(write("a.pdn", f"{FOUL}\n{OTHER_FOUL}"))
    before = Path("known.jsonl").read_bytes()
    write("a.pdn", f"{LEGAL}\n{OTHER_FOUL}\n{FOUL}")
    Path("deep").mkdir()
    monkeypatch.chdir("deep")
    accept("../a.pdn", baseline="../known.jsonl")
    assert Path("../known.jsonl").read_bytes() == before
    assert [line["players"] for line in stored("../known.jsonl")] == ["Bert - ?", "Zoé - ?"]


def test_checking_some_files_forgets_nothing_of_the_others():
    accept(write("a.pdn", FOUL), write("b.pdn", OTHER_FOUL))
    assert "1 known, 0 new, 0 gone" in check("a.pdn").stdout
    assert "0 known, 0 added, 1 gone" in accept(write("a.pdn", LEGAL)).stdout
    assert [line["file"] for line in stored()] == ["b.pdn"]
    Path("b.pdn").unlink()
    accept("a.pdn")
    assert stored() == []


def test_a_baseline_among_the_games_is_no_game():
    write("games/a.pdn", FOUL)
    for _ in range(2):
        accept("games", baseline="games/known.jsonl")
    done = check("games", baseline="games/known.jsonl")
    assert (done.returncode, done.stderr, "1 game," in done.stdout) == (0, "", True)


def test_other_formats_leave_out_known_findings_too():
    accept(write("a.pdn", FOUL))
    write("a.pdn", f"{FOUL}\n{OTHER_FOUL}")
    verdicts = lines_of(check("a.pdn", "--format", "jsonl"))
    assert [(v["status"], len(v["findings"])) for v in verdicts] == [("illegal", 0), ("illegal", 1)]
    page = check("a.pdn", "--format", "html").stdout
    assert ("Bert" in page, "Zoé" in page or "Zo\\u00e9" in page) == (True, False)
    done = check("a.pdn", "--format", "concise")
    assert (done.stdout.count("\n"), "1 known, 1 new" in done.stderr) == (1, True)


def test_a_resumed_run_knows_the_logged_findings():
    accept(write("a.pdn", f"{FOUL}\n{LEGAL}"))
    done = check("a.pdn", "--resume")
    assert (done.returncode, "1 known, 0 new, 0 gone" in done.stdout) == (0, True)


@pytest.mark.parametrize(
    ("arguments", "baseline", "words"),
    [
        ([], "none.jsonl", "--update-baseline writes it"),
        (["--update-baseline"], "a.pdn", "a.pdn:1: this is not a line of a baseline"),
        (["--update-baseline", "missing.pdn"], "known.jsonl", "is left as it is"),
        (["--output", "known.jsonl"], "known.jsonl", "is an input"),
        (["--update-baseline", "--output", "new"], "new", "two different outputs"),
        (["--follow"], "known.jsonl", "cannot go with"),
    ],
)
def test_mistakes_change_no_file(arguments, baseline, words):
    accept(write("a.pdn", FOUL))
    before = stored()
    done = check("a.pdn", *arguments, baseline=baseline)
    assert (done.returncode, words in done.stderr) == (2, True)
    assert (stored(), Path("a.pdn").read_text("utf-8")) == (before, FOUL)
