import json
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from calling import call

import referee
from referee.matches import process
from referee.matches.hub import History, parse_line

SCRIPT = Path(__file__).with_name("scripted.py")
DAME = [sys.executable, str(Path(sys.executable).with_name("dame")), "hub"]
KINGS = "W:WK47,K48,36:BK3,K4,15"


@pytest.fixture(autouse=True)
def scripted_clock(tmp_path_factory, monkeypatch):
    """Time stands still, except for the seconds that the scripted engines say they spend."""
    spent = tmp_path_factory.mktemp("clock") / "spent"
    spent.touch()
    monkeypatch.setenv("MATCH_CLOCK", str(spent))
    monkeypatch.setattr(process, "monotonic", lambda: sum(map(int, spent.read_text().split())))


def engine(*script):
    return shlex.join([sys.executable, "-S", str(SCRIPT), *script])


def play(white, black=(), fen=None, **keywords):
    """One game between two scripts, written to games.pdn."""
    if fen is not None:
        Path("openings.txt").write_text(fen)
        keywords["openings"] = "openings.txt"
    keywords = {"games": 1, "output": "games.pdn"} | keywords
    return referee.match(engine(*white), engine(*black), **keywords)


def assert_every_command_agrees(match):
    """`check`, `adjudicate` and `tournament` find in the file what the match found."""
    verdicts = list(referee.check("games.pdn"))
    assert len(verdicts) == len(match.games)
    text = Path("games.pdn").read_text("utf-8")
    for game, verdict in zip(match.games, verdicts, strict=True):
        assert verdict.to_dict() | {"game_source": "option"} == game.verdict.to_dict()
        assert [f for f in verdict.findings if f.severity != "violation"] == []
        assert referee.adjudicate(text, index=game.round).result == game.result
    event = json.loads(call("tournament", "games.pdn", "--no-log", "--format", "jsonl").stdout)
    fouls = ["illegal-game" for verdict in verdicts if verdict.status == "illegal"]
    assert ([finding["rule"] for finding in event["findings"]], event["changes"]) == (fouls, [])
    points = {row["player"]: row["points"] for row in event["standings"]}
    first, second = match.engines
    assert points[first] == 2 * match.wins + match.draws
    assert points[second] == 2 * match.losses + match.draws


def is_gone(pid):
    """Waits a little, because a killed process takes a moment to end."""
    for _ in range(200):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.01)
    return False


def forked_pids():
    pids = [int(pid) for pid in Path("pids").read_text().split()]
    assert pids
    return pids


def test_a_real_engine_plays_games_that_z3_follows_to_the_same_results():
    Path("book.pdn").write_text("1. 32-28 19-23 2. 28x19 14x23 *")
    match = referee.match(DAME, DAME, depth=2, openings="book.pdn", output="games.pdn", games=2)
    verdicts = list(referee.check("games.pdn", prove="all"))
    assert [(v.status, v.result) for v in verdicts] == [("legal", g.result) for g in match.games]
    assert all(v.proved_plies == v.plies > 20 and v.outcome is not None for v in verdicts)
    assert [game.white for game in match.games] == list(match.engines)


def test_a_real_engine_plays_on_the_clock():
    match = referee.match(DAME, DAME, time_control="2", max_moves=2, output="games.pdn", games=1)
    assert match.games[0].pdn.count("[%clk 0:00:0") == 4
    assert_every_command_agrees(match)


@pytest.mark.parametrize(
    ("act", "keywords", "ending", "termination", "reason"),
    [
        ("32-27", {}, "illegal-move", "rules infraction", "illegal move 32-27"),
        ("14x23", {}, "illegal-move", "rules infraction", "illegal move 14x23"),
        ("28x19", {}, "bad-answer", "rules infraction", "had to play 28x19x23"),
        ("28-19", {}, "bad-answer", "rules infraction", "had to play 28x19x23"),
        ("28x19x24", {}, "illegal-move", "rules infraction", "illegal move 28x19x24"),
        ("0-0", {}, "bad-answer", "rules infraction", "answered '0-0'"),
        ("1-1", {}, "bad-answer", "rules infraction", "answered '1-1'"),
        ("resign", {}, "bad-answer", "rules infraction", "answered 'resign'"),
        ("no-move", {}, "bad-answer", "rules infraction", "answered ''"),
        ("inject", {}, "bad-answer", "rules infraction", "answered"),
        ("hang", {"time_control": "0.5"}, "time", "time forfeit", "overstepped"),
        ("hang", {"depth": 1, "timeout": 1}, "hang", "abandoned", "no answer in 1 s"),
        ("crash", {}, "crash", "abandoned", "exit code 3"),
        ("signal", {}, "crash", "abandoned", "signal 9"),
        ("close", {}, "crash", "abandoned", "closed its output"),
        ("flood", {}, "flood", "rules infraction", "4 MB"),
        ("flood-one-line", {}, "flood", "rules infraction", "4 MB"),
    ],
)
def test_each_way_of_losing_is_a_loss_for_every_command(act, keywords, ending, termination, reason):
    match = play(["32-28", act], ["19-23"], **keywords)
    (game,) = match.games
    assert (game.result, game.points, game.ending) == ("0-2", 0, ending)
    assert game.verdict.tags["Termination"] == termination
    assert game.verdict.status == ("illegal" if ending == "illegal-move" else "legal")
    assert reason in game.reason
    assert reason in game.pdn
    assert_every_command_agrees(match)


@pytest.mark.parametrize(
    ("fen", "move", "rule"),
    [
        ("W:W28,50:B23,14,1", "28x19x23", "capture-incomplete"),
        ("W:W28,50:B23,14,22,1", "28x17x22", "capture-majority"),
        ("B:W28,50:B23,1", "1-6", "capture-required"),
    ],
)
def test_z3_confirms_a_foul_under_its_true_name(fen, move, rule):
    match = play([move], [move], fen)
    (finding,) = match.games[0].verdict.findings
    assert (finding.rule, finding.proof.result) == (rule, "confirmed")
    assert match.games[0].result == ("0-2" if fen[0] == "W" else "2-0")
    assert f"done move={move}" in match.games[0].pdn
    assert_every_command_agrees(match)


@pytest.mark.parametrize(
    ("move", "position"),
    [("28x10x23x14", "B:W10:B1"), ("28x10x14x23", "B:W10:B1"), ("28x10x23", None)],
)
def test_a_capture_is_read_by_its_victims_in_any_order(move, position):
    (game,) = play([move], ["crash"], "W:W28:B23,14,1").games
    assert game.verdict.plies == (position is not None)
    assert position in (None, game.verdict.position)


@pytest.mark.parametrize(
    ("move", "position"), [("35x49x17x24x43", "B:WK49:B28"), ("35x49x24x28x43", "B:WK49:B17")]
)
def test_two_captures_with_the_same_ends_are_told_apart(move, position):
    (game,) = play([move], ["crash"], "W:WK35:B24,43,17,28").games
    assert game.verdict.position == position


@pytest.mark.parametrize(
    ("white", "black", "fen"),
    [(["32-28", "28x19x23"], ["19-23", "19x1x9"], None), ([], ["41-36"], "B:W41:B1")],
)
def test_a_foul_that_pdn_would_misread_still_loses(white, black, fen):
    match = play(white, black, fen)
    assert match.games[0].result == "2-0"
    assert black[-1] in match.games[0].pdn
    assert_every_command_agrees(match)


def test_a_fallen_flag_upholds_a_claim_on_time():
    (game,) = play(["32-28", "33-29"], ["17-21", "hang"], time_control="0.5").games
    ruling = referee.adjudicate(game.pdn, claim="time")
    assert (ruling.claim, ruling.result) == ("upheld", "2-0")


def test_a_flag_can_fall_on_the_first_move():
    match = play(["hang"], time_control="0.05")
    assert match.games[0].result == "0-2"
    assert_every_command_agrees(match)


def test_a_win_on_the_board_ends_the_game():
    match = play(["28x19x23"], fen="W:W28:B23")
    assert (match.games[0].result, match.games[0].ending) == ("2-0", "board")
    assert_every_command_agrees(match)


def test_a_draw_by_the_rules_ends_the_game():
    match = play(["47-42", "42-47"] * 2, ["4-9", "9-4"] * 2, KINGS)
    (game,) = match.games
    assert (game.result, game.ending, game.verdict.plies) == ("1-1", "board", 8)
    assert_every_command_agrees(match)


def test_a_draw_that_needs_a_claim_is_claimed():
    white = ["--variants", "losing", *["47-42", "42-47"] * 2]
    black = ["--variants", "losing", *["4-9", "9-4"] * 2]
    match = play(white, black, KINGS, game="antidraughts")
    (game,) = match.games
    assert (game.result, game.ending, game.verdict.outcome.needs_claim) == ("1-1", "claim", True)
    assert referee.adjudicate(game.pdn, claim="draw").claim == "upheld"
    assert_every_command_agrees(match)


def test_a_users_rule_book_is_played_as_the_variant_that_it_extends():
    Path("house.toml").write_text('extends = "international"\nname = "House rules"\n')
    script = ["32-23"]
    (game,) = play(script, script, game="house.toml").games
    assert [v.to_dict() for v in referee.check("games.pdn", game="house.toml")] == [
        game.verdict.to_dict()
    ]
    assert game.result == "0-2"


def heard(command):
    return [line for line in Path("heard").read_text().splitlines() if line.startswith(command)]


@pytest.mark.parametrize(("named", "asked"), [(None, "frisian"), ("killer", "killer")])
def test_the_variant_is_inherited_through_several_books_unless_it_is_named(named, asked):
    Path("club.toml").write_text('extends = "frysk"\n')
    Path("losing.toml").write_text('extends = "club.toml"\n')
    script = ["--variants", "killer,losing,frisian", "--heard", "heard", "crash"]
    play(script, script, game="losing.toml", variant=named)
    assert heard("set-param") == [f"set-param name=variant value={asked}"] * 2


@pytest.mark.parametrize(
    ("variant", "result", "ending"),
    [
        (None, None, "other-rules"),
        ("normal", None, "other-rules"),
        ("house", "0-2", "illegal-move"),
    ],
)
def test_an_engine_is_not_convicted_under_a_rule_that_it_was_not_told(variant, result, ending):
    Path("house.toml").write_text(
        'extends = "international"\ntraits.men_capture_backward = false\n'
    )
    script = ["--variants", "normal,house", "28x37x32"]
    (game,) = play(script, script, "W:W28:B32,1", game="house.toml", variant=variant).games
    assert (game.result, game.ending) == (result, ending)


@pytest.mark.parametrize(
    ("black", "error"), [(["reject"], "bad position"), (["--at-new-game", "error"], "bad command")]
)
def test_an_engines_error_stops_the_game_with_no_result(black, error):
    done = call("match", engine("32-28"), engine(*black), "--games", 1, "-o", "games.pdn")
    assert done.returncode == 3
    assert f"no result: Black answered with the error '{error}'" in done.stdout
    assert "won 0, drawn 0, lost 0" in done.stdout
    (verdict,) = referee.check("games.pdn")
    assert (verdict.status, verdict.result) == ("legal", None)


def test_the_match_goes_on_after_an_engines_error():
    match = play(["32-28", "reject"], ["19-23"], games=2)
    assert [game.ending for game in match.games] == ["engine-error", "illegal-move"]
    assert (match.unfinished, match.wins) == (1, 1)


def test_an_engine_gets_only_the_moves_that_can_repeat_a_position():
    white = ["--heard", "heard", "47-42", "50-45", "42-47", "crash"]
    play(white, ["4-9", "9-4", "15-20"], "W:WK47,50:BK4,15")
    assert [line.partition("moves=")[2] for line in heard("pos")] == [
        "",
        '"47-42 4-9"',
        '"9-4"',
        "",
    ]
    assert heard("pos")[2].startswith(f"pos pos=BeeeeeeeeBeeeeeb{'e' * 26}Weeweeeee ")


def test_a_frisian_kings_count_reaches_the_engine_past_the_opponents_moves():
    white = ["--variants", "frisian", "--heard", "heard", "47-42", "42-38", "50-45", "crash"]
    black = ["--variants", "frisian", "1-6", "6-11", "5-10"]
    play(white, black, "W:WK47,50:B1,5", game="frisian")
    told = [line.partition("moves=")[2] for line in heard("pos")]
    assert told == ["", '"47-42 1-6"', '"47-42 1-6 42-38 6-11"', ""]


def test_an_engine_never_gets_more_plies_than_it_can_hold():
    Path("endless.toml").write_text('extends = "international"\nwithout = ["draws", "when"]\n')
    history = History(referee.Game("endless.toml", KINGS))
    for move in ["47-42", "4-9", "42-47", "9-4"] * 300:
        history.push(move)
    start = History(referee.Game("endless.toml", KINGS)).arguments()
    assert history.arguments() == f'{start} moves="{" ".join(["47-42 4-9 42-47 9-4"] * 125)}"'


def test_an_opening_with_a_kings_count_is_refused():
    with pytest.raises(referee.RefereeError, match=r"openings\.txt:2: .*king's count"):
        play([], fen="W:WK47,50:B1,5\nW:WK47,50:B1,5:Q47=3", game="frisian")


def test_clearing_tables_costs_an_engine_no_time_in_any_game():
    script = ["--at-new-game", "clear-tables", "32-28"]
    match = play(script, script, games=2, time_control="5")
    assert [game.verdict.plies for game in match.games] == [1, 1]
    assert all("32-28 {[%clk 0:00:05.000]}" in game.pdn for game in match.games)


def test_thinking_costs_an_engine_its_time():
    (game,) = play(["think", "think"], ["17-21"], time_control="5").games
    assert (game.ending, "32-28 {[%clk 0:00:02.000]}" in game.pdn) == ("time", True)


@pytest.mark.parametrize("act", ["hang", "crash"])
def test_an_engine_that_never_gets_ready_loses(act):
    match = play(["32-28"], ["--at-new-game", act])
    assert (match.games[0].result, match.games[0].ending) == ("2-0", act)
    assert_every_command_agrees(match)


@pytest.mark.parametrize("act", ["ignore", "error"])
def test_an_engine_that_does_not_know_ping_is_asked_once_and_plays(act):
    match = play(["--at-ping", act, "--heard", "heard", "32-28"], ["crash"], games=3)
    assert (match.wins, heard("ping")) == (3, ["ping"])


def test_blanks_may_stand_around_the_equals_sign():
    assert play(["blanks"], ["crash"]).games[0].verdict.plies == 1
    line = 'param name = book value= type =string values = "a b" empty="" flag'
    wanted = {
        "name": "book",
        "value": "",
        "type": "string",
        "values": "a b",
        "empty": "",
        "flag": "",
    }
    assert parse_line(line) == ("param", wanted)


def test_each_engine_runs_in_its_own_folder():
    for folder in ("a", "b b"):
        Path(folder).mkdir()
        Path(folder, "run").write_text(f"#!/bin/sh\nexec {engine('--heard', 'heard', 'crash')}\n")
        Path(folder, "run").chmod(0o755)
    assert call("match", "./run", "./run", "--dir-a", "a", "--dir-b", "b b").returncode == 0
    assert sorted(map(str, Path().glob("*/heard"))) == ["a/heard", "b b/heard"]


def test_a_game_at_the_limit_of_moves_is_a_draw_by_adjudication():
    match = play(["32-28"], ["17-21"], max_moves=1)
    assert (match.games[0].result, match.games[0].ending) == ("1-1", "move-limit")
    assert match.games[0].verdict.tags["Termination"] == "adjudication"
    assert (match.unfinished, match.score, match.elo) == (0, 0.5, 0)
    assert_every_command_agrees(match)


def test_an_engine_that_failed_is_started_again():
    match = play(["32-28", "crash"], ["crash"], games=3, depth=1)
    assert [(game.verdict.plies, game.points) for game in match.games] == [(1, 1), (0, 1), (1, 1)]
    assert [game.repeats for game in match.games] == [None, None, 1]
    assert set(match.games[0].last_lines) >= {"info depth=3", "assertion failed: board.c:12"}


def test_the_engine_is_told_the_game_the_position_and_its_clock():
    Path("book.pdn").write_text("1. 32-28 19-23 2. 28x19 *")
    white = ["--variants", "normal,bt", "crash"]
    black = ["--variants", "normal,bt", "--heard", "heard", "14x23x19"]
    keywords = {"time_control": "40/60+0.5", "depth": 7, "params_b": {"book": False}}
    play(white, black, game="breakthrough", openings="book.pdn", **keywords)
    assert Path("heard").read_text().splitlines() == [
        "hub",
        "set-param name=variant value=bt",
        "set-param name=book value=false",
        "init",
        "ping",
        "new-game",
        "ping",
        f"pos pos=B{'b' * 18}wb{'e' * 10}we{'w' * 18}",
        "level depth=7 moves=39 time=60.000 inc=0.500",
        "go think",
        "quit",
    ]


def test_a_second_answer_is_not_taken_for_the_next_move():
    (game,) = play(["twice", "33-29"], ["17-21", "crash"]).games
    assert (game.verdict.plies, game.result) == (3, "2-0")


@pytest.mark.parametrize(
    "text",
    [
        "W:W28:B1\r\n\r\nB:W29:B2\r\n",
        "\ufeffW:W28:B1\nb:w29:b2.",
        '[FEN "W:W28:B1"]\n*\n\n[FEN "W:W33:B2"]\n1. 33-29 *',
    ],
)
def test_each_opening_is_played_with_both_colours(text):
    Path("book").write_bytes(text.encode())
    match = referee.match(engine("--name", "a", "crash"), engine("crash"), openings="book")
    assert [(game.white, game.verdict.position) for game in match.games] == [
        ("a", "W:W28:B1"),
        ("script", "W:W28:B1"),
        ("a", "B:W29:B2"),
        ("script", "B:W29:B2"),
    ]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("W:W28:B1\nW:W77:B1", "book:2: "),
        ("1. 32-28 *\n\n1. 32-23 *", "book:3: "),
        ("W:W:B1", "already over"),
        ('[GameType "40"]\n1. 32-28 *', "a game of frisian"),
        ("", "book"),
    ],
)
def test_a_bad_opening_is_refused_with_its_place(text, problem):
    Path("book").write_text(text)
    with pytest.raises(referee.RefereeError, match=problem):
        referee.match("no-such-engine", "no-such-engine", openings="book")


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (["no-such-engine hub"], "cannot start the engine 'no-such-engine hub'"),
        ([""], "is empty"),
        (["dame 'hub"], "No closing quotation"),
        (["true; touch shell"], "cannot start"),
        (["sh -c 'echo no data >&2; exit 4'"], "exit code 4; its last line was: no data"),
        ([engine(), "--game", "frisian"], "does not play frisian"),
        ([engine(), "--game", "russian"], "50 squares"),
        ([engine(), "--game", "goose"], "50 squares"),
        ([engine(), "--param-b", "hash=1"], "no parameter 'hash'; it has book"),
        ([engine(), "--param-b", "book=1\nquit"], "line break"),
        ([engine(), "--param-b", "book"], "NAME=VALUE"),
        ([engine(), "--variant", "killer"], "does not play killer"),
        ([engine(), "--dir-b", "nowhere"], "no folder 'nowhere'"),
        (["./scan", "--dir-b", "."], "cannot start the engine './scan' in '.'"),
        ([engine(), "--time-control", "1m"], "in seconds"),
        ([engine(), "--time-control", "60d5"], "delay"),
        ([engine(), "--max-moves", "0"], "limit of moves"),
        ([engine(), "--openings", "games.pdn"], "is an input"),
    ],
)
def test_a_match_that_cannot_start_leaves_the_output_and_the_log_alone(arguments, problem):
    Path("games.pdn").write_text("1. 32-28 *")
    before = psutil.Process().children()
    done = call("match", engine("--variants", "frisian,normal"), *arguments, "-o", "games.pdn")
    assert (done.returncode, done.stdout) == (2, "")
    assert problem in done.stderr
    assert Path("games.pdn").read_text() == "1. 32-28 *"
    assert os.listdir() == ["games.pdn"]
    assert psutil.Process().children() == before


def test_a_program_that_does_not_speak_hub_is_refused():
    with pytest.raises(referee.RefereeError, match=r"asked `hub`, it gave no answer in 0\.05 s"):
        silent = "sh -c 'read greeting; echo 1 >> $MATCH_CLOCK; cat'"
        referee.match(silent, silent, timeout=0.05)


def test_an_engine_that_will_not_start_again_ends_the_match_with_its_games_kept():
    once = shlex.join(["sh", "-c", f"mkdir started && exec {engine('crash')}"])
    done = call("match", once, engine(), "-o", "games.pdn")
    assert (done.returncode, len(list(referee.check("games.pdn")))) == (2, 1)
    assert "does not start" in done.stderr
    assert "won 0, drawn 0, lost 1" in done.stdout


def test_an_output_that_cannot_be_written_is_refused_before_any_game():
    done = call("match", engine("--heard", "heard"), engine(), "-o", "missing/games.pdn")
    assert (done.returncode, os.listdir()) == (2, [])
    assert "cannot write to missing/games.pdn" in done.stderr


@pytest.mark.parametrize("act", ["fork-and-hang", "fork-and-crash", "fork-and-move"])
def test_no_child_of_an_engine_is_left(act):
    (game,) = play([act], ["crash"], time_control="1").games
    assert game.ending == ("time" if act == "fork-and-hang" else "crash")
    assert all(map(is_gone, forked_pids()))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_match_keeps_its_games_and_leaves_no_engine(number):
    words = ["match", engine("crash"), engine("fork-and-sleep"), "-o", "games.pdn", "--db", "log"]
    with subprocess.Popen(
        [sys.executable, "-m", "referee", *words, "--time-control", "50"],
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as running:
        while running.poll() is None and not (os.path.exists("pids") and os.path.getsize("pids")):
            time.sleep(0.01)
        running.send_signal(number)
        assert "won 0, drawn 0, lost 1" in running.communicate()[0]
    assert running.returncode == 130
    assert all(map(is_gone, forked_pids()))
    assert [verdict.result for verdict in referee.check("games.pdn")] == ["0-2"]
    assert len(call("log", "games", "--db", "log", "--format", "jsonl").stdout.splitlines()) == 1


def test_the_log_has_the_games_as_check_would_log_them():
    def logged(db):
        rows = call("log", "games", "--db", db, "--format", "jsonl").stdout.splitlines()
        return [json.loads(row) | {"checked": None} for row in rows]

    play(["32-28", "32-27"], ["19-23"], games=2, db="match.db")
    list(referee.check("games.pdn", db="check.db"))
    assert len(logged("match.db")) == 2
    assert logged("match.db") == logged("check.db")


def test_a_log_that_cannot_be_written_costs_no_game():
    Path("log").write_text("not a database")
    done = call("match", engine("crash"), engine("crash"), "--db", "log", "-o", "games.pdn")
    assert (done.returncode, len(list(referee.check("games.pdn")))) == (2, 2)
    assert "won 1, drawn 0, lost 1" in done.stdout


def test_an_engines_words_stay_text():
    name = "\x1b[2J] {[%clk 0] \\"
    done = call("match", engine("--name", name, "inject"), engine("inject"), "-o", "games.pdn")
    for text in (done.stdout, Path("games.pdn").read_text("utf-8")):
        assert text.replace("\n", "").isprintable()
        assert "[%" not in text
    verdicts = referee.check("games.pdn")
    assert [(v.result, v.plies, v.findings) for v in verdicts] == [("0-2", 0, ())] * 2


def test_the_command_shows_each_game_the_proof_and_the_score():
    done = call("match", engine("--name", "a", "32-23"), engine("--name", "b", "crash"))
    assert done.returncode == 1
    assert done.stdout.startswith("1/2  a – b  0-2  +0 =0 -1  White loses: it played the illegal")
    assert "Z3: confirmed" in done.stdout
    assert "    | assertion failed: board.c:12\n" in done.stdout
    assert "a against b: won 1, drawn 0, lost 1\nScore: 50.0%. Elo difference: +0" in done.stdout


def test_standard_output_holds_only_the_data_that_was_asked_for():
    engines = engine("crash"), engine("crash")
    match = json.loads(call("match", *engines, "--format", "jsonl").stdout)
    assert match == referee.match(*engines).to_dict() | {"games": match["games"]}
    assert [game["result"] for game in match["games"]] == ["0-2", "0-2"]
    printed = call("match", *engines, "-o", "-")
    assert [verdict.result for verdict in referee.check_text(printed.stdout)] == ["0-2", "0-2"]
    assert "Score" in printed.stderr
