from random import Random

import pytest
from helpers import fault, one, rules, tagged
from playing import OTHERS, play

from referee.games.registry import blank_interpretation, rule_book

TWO = {"Players": "red blue"}


def chaos(lines, position, **tags):
    return one(tagged(lines, Game="chaos", Pieces=3, Position=position, **(TWO | tags)))


@pytest.mark.parametrize(
    ("tags", "rule", "words"),
    [
        ({"Game": "chaos", "Players": "a b c d e"}, "bad-position", "for 2 to 4 players"),
        ({"Game": "stakes", "Players": "a"}, "bad-position", "for 2 players, but Players lists 1"),
        ({"Game": "goose", "Players": "ann Ann"}, "bad-position", "listed twice"),
        ({"Game": "goose", "Players": ""}, "syntax", "needs the players"),
        ({"Game": "gose"}, "unknown-game", "did you mean goose?"),
        ({"Game": "stakes", "Options": "halve=up"}, "unknown-game", "no option 'halve'"),
        ({"Game": "stakes", "Options": "half=near"}, "unknown-game", "up or down"),
        ({"Game": "goose", "Position": "cat 4"}, "bad-position", "'cat' is not one of the players"),
        ({"Game": "goose", "Position": "red 42"}, "bad-position", "leads to 32"),
        ({"Game": "goose", "Position": "red 70"}, "bad-position", "no square 70"),
        ({"Game": "goose", "Position": "red 61"}, "bad-position", "already over"),
        ({"Game": "goose", "Position": "red 57, blue 57"}, "bad-position", "already over"),
        ({"Game": "ladders", "Ladders": "4-14", "Rabbits": "4"}, "bad-position", "two effects"),
        ({"Game": "ladders", "Tortoises": "99"}, "bad-position", "not 99"),
        ({"Game": "ladders", "Ladders": "4-140"}, "bad-position", "4-140"),
        ({"Game": "dada", "Position": "red 29, blue 1"}, "bad-position", "two horses"),
        ({"Game": "dada", "Track": "55"}, "bad-position", "does not divide"),
        ({"Game": "dada", "Horses": "7"}, "bad-position", "from 1 to 6"),
        ({"Game": "trophy-race", "Position": "red 11"}, "bad-position", "two horses stand on 11"),
        ({"Game": "stakes", "Position": "red 20, blue 2"}, "bad-position", "of 21 in all"),
        ({"Game": "chaos", "Position": "red a1"}, "bad-position", "no square a1"),
        ({"Game": "chaos", "Position": "red b2"}, "bad-position", "has 1 pieces"),
        (
            {"Game": "chaos", "Pieces": 3, "Position": "? b1 c1 d1 e1 d4 d5"},
            "bad-position",
            "no colouring",
        ),
        ({"Game": "goose", "Position": "red 60"}, "bad-position", "out of the game"),
        ({"Game": "goose", "Position": "red 5; out red"}, "bad-position", "puts nobody out"),
        ({"Game": "goose", "Position": "red 5; over"}, "bad-position", "but it is not"),
        ({"Game": "goose", "Position": "red 5; turn cat"}, "bad-position", "'cat' is not one"),
        ({"Game": "goose", "Position": "red 5; turn red; turn blue"}, "bad-position", "twice"),
        ({"Game": "stakes", "Position": "red 1; bids red 2 5"}, "bad-position", "each raise"),
        ({"Game": "dada", "Position": "red 5; entered"}, "bad-position", "just entered"),
        ({"Game": "trophy-race", "Position": "red 5; laps red 1"}, "bad-position", "its corner"),
        ({"Game": "chaos", "Position": "; reclaim d4"}, "bad-position", "d4 holds no piece"),
        ({"Game": "chaos", "Position": "; last red d5-d4"}, "bad-position", "to a piece"),
        ({"Game": "wolf-and-sheep", "FEN": "W:W46:B1,2"}, "bad-position", "one wolf"),
        ({"Game": "halma", "FEN": "W:Wa1:Bl11"}, "bad-position", "l11"),
    ],
)
def test_a_bad_set_up_names_its_cause(tags, rule, words):
    verdict = one(tagged("", **(TWO | tags)))
    assert (verdict.status, fault(verdict).rule) == ("unreadable", rule)
    assert words in fault(verdict).message


@pytest.mark.parametrize(
    ("game", "tags", "lines", "rule", "option"),
    [
        ("dada", {"Position": "red 8 15"}, "red 3+4 8-14", "wrong-square", "own-horse=blocks"),
        ("dada", {"Position": "red 8", "Options": "after-entry=same-horse"},
         "red 6+6 enter\nred 1+2 8-11", "illegal-move", "after-entry=any-horse"),
        ("dada", {"Position": "red 60", "Horses": 1}, "red 1+3 60-60", "illegal-move", None),
        ("dada", {"Position": "red 8 20"}, "red 2+5 8-10 10-15", "illegal-move", None),
        ("dada", {"Position": "red 8 20 23"}, "red 2+5 8-10 20-25", "no-overtaking", None),
        ("dada", {"Position": "red 20", "Options": "entering=required"}, "red 6+6 20-32",
         "illegal-move", "entering=optional"),
        ("dada", {}, "red 6+6 pass", "pass-not-allowed", None),
        ("stakes", {}, "red stake 1\nblue raise 2\nred raise 4\nblue raise 8\nred fold -> red 1",
         "wrong-count", "fold=first"),
        ("stakes", {}, "red fold", "illegal-move", None),
        ("trophy-race", {}, "red 3 pass", "pass-not-allowed", None),
        ("goose", {"Position": "red 57, blue 50"}, "red 1", "wrong-turn", None),
        ("chaos", {"Options": "diagonal-step=no"}, "red d8-c7", "illegal-move",
         "diagonal-step=yes"),
        ("chaos", {}, "red d8-d7\nblue challenge\nblue challenge", "bad-challenge", None),
    ],
)  # fmt: skip
def test_fouls_and_their_fair_readings(game, tags, lines, rule, option):
    finding = fault(one(tagged(lines, Game=game, **TWO, **tags)))
    assert (finding.rule, finding.ply, finding.proof.result) == (
        rule,
        lines.count("\n") + 1,
        "confirmed",
    )
    assert finding.legal_under == ((option,) if option else ())


def test_any_of_those_tied_may_open_goose():
    text = tagged("c 1\na 1", Game="goose", Players="a b c", Opening="a 2, b 5, c 5")
    assert one(text).status == "legal"


def test_without_marks_a_trophy_horse_may_stop_or_pass():
    for end in (10, 13):
        text = tagged(f"red 4 9-{end}", Game="trophy-race", Position="red 9 21", **TWO)
        assert (one(text).status, rules(one(text))) == ("legal", ["partial-rules"])


def test_the_result_of_a_list_is_checked():
    def result(name):
        return rules(one(tagged("red 3", Game="goose", Position="red 58", Result=name, **TWO)))

    assert [result(n) for n in ("RED", "*", "blue", "cat")] == [
        [],
        [],
        ["result-mismatch"],
        ["notation"],
    ]


def test_a_wolf_moves_again_when_no_sheep_can():
    assert one(tagged("28-33 33-39", Game="wolf-and-sheep", FEN="B:W1,2:B28")).plies == 2


def test_z3_names_the_blocker_or_the_open_way():
    (note,) = chaos("red d2-e2", "red d2 c1 g7, blue d1 e1 g5").findings
    assert (note.rule, note.proof.result) == ("sideways-exception", "confirmed")
    assert note.proof.witness == "blocked: d1 and e1"
    assert "d1 (blue) and e1 (blue)" in note.message
    foul = fault(chaos("red d2-e2", "red d2 c1 g7, blue d1 f5 g5"))
    assert (foul.proof.witness, foul.message) == ("open: e1", "the way in was open, at e1")


def test_a_right_challenge_under_each_reading():
    lines = "red f5-f4\nblue challenge right\nblue f4-f5\nblue f5-f6"
    position = "red d5 b1 c1, blue b3 f5 g2"
    assert fault(chaos(lines, position)).legal_under == ("challenged-piece=landing",)
    assert chaos(lines, position, Options="challenged-piece=landing").plies == 4


def test_an_undone_move_leaves_no_duty_and_a_stuck_piece_is_released():
    assert chaos("red g2-g1\nblue challenge\nblue f5-f6", "red d5 b1 c1, blue b3 f5 g2").plies == 3
    position = "red f2 g3 e3, blue g2 h2 b5"
    assert fault(chaos("red h2-g1\nblue b5-b6", position)).rule == "reclaim-required"
    walled = tagged(
        "red b3-b1\nblue g5-g6",
        Game="chaos",
        Pieces=4,
        Position="red d5 e5 f5 h5, blue b3 b2 g5 g3",
        Options="diagonal-step=no, jump-over=opponent",
        **TWO,
    )
    assert one(walled).status == "legal"


def test_a_colour_wins_whoever_moves_its_last_piece():
    position = "red b1 c1 e2, green d4 d5 d6, blue b5 c5 e5"
    verdict = chaos("red d4-d3\ngreen e2-d1", position, Players="red green blue")
    assert verdict.outcome.winner == "red"


@pytest.mark.parametrize(
    ("game", "tags"),
    [
        *((game, None) for game in OTHERS),
        ("goose", {"Players": "ann lee, out, 7", "Opening": "out 5, 7 5, ann lee 1"}),
        ("ladders", {"Players": "a b c"}),
        ("dada", {"Players": "a b c", "Horses": "1", "Track": "8"}),
    ],
)
def test_every_position_of_a_game_can_start_another(game, tags):
    book = rule_book(game)
    for seed in range(3):
        played = play(game, Random(seed), 150, tags)
        for state in played.states:
            position = played.rules.position(state)
            assert played.rules.start(position) == state
            assert (
                blank_interpretation(book, played.tags | {book.FORM.position_tag: position}).start
                == state
            )


@pytest.mark.parametrize(
    ("game", "french", "english"),
    [
        ("chaos", "red d8-d7 montre red\nblue défie à tort", "red d8-d7\nblue challenge wrong"),
        ("dada", "red 6+6 sort\nred 1+2 1-4\nblue 3+4 passe\nred 1+1 4-6\nblue 1+2",
         "red 6+6 enter\nred 1+2 1-4\nblue 3+4 pass\nred 1+1 4-6\nblue 1+2 pass"),
        ("stakes", "red mise 2\nblue relance à 6\nred se retire\nblue mise 3\n"
         "red accepte, perdant : blue\nred mise 1\nblue suit égalité",
         "red stake 2\nblue raise 6\nred fold\nblue stake 3\nred call loser blue\nred stake 1\n"
         "blue call tie"),
        ("goose", "red 6\nblue 1\nred passe son tour\nblue 1", "red 6\nblue 1\nblue 1"),
    ],
)  # fmt: skip
def test_french_lines_mean_what_the_english_do(game, french, english):
    first, second = (one(tagged(lines, Game=game, **TWO)) for lines in (french, english))
    assert first.status == second.status == "legal"
    assert (first.plies, first.position) == (second.plies, second.position)


@pytest.mark.parametrize(
    ("tags", "lines", "plies", "rule"),
    [
        ({}, "red 6\nblue 1\nred pass", 2, None),
        ({}, "red 6\nblue 6\nred pass\nblue pass\nred 1", 3, None),
        ({}, "red 6\nblue 6\nblue pass\nred 1", 3, None),
        ({"Position": "red 6; lost red 1"}, "red loses a turn\nblue 1", 1, None),
        ({"Position": "red 57"}, "red pass\nblue 1\nred pass\nblue 1", 2, None),
        ({}, "red 6\nred pass", 1, "wrong-turn"),
        ({}, "red 6\nblue 1\nred pass\nred pass", 2, "wrong-turn"),
        ({}, "red 6\nblue 1\nred pass\nblue 1\nred pass", 3, "pass-not-allowed"),
        ({"Position": "red 58"}, "red 3\nblue pass", 1, "game-over"),
        ({"Game": "ladders"}, "red 1 -> 1\nblue 2 -> 2\nred pass\nblue 2 -> 4", 3, None),
        ({"Game": "ladders"}, "red 1 -> 1\nblue pass", 1, "pass-not-allowed"),
        ({"Game": "ladders"}, "red 1 -> 9\nblue 2 -> 2\nred pass", 2, "inconsistent-board"),
    ],
)
def test_a_lost_turn_may_be_written_down(tags, lines, plies, rule):
    verdict = one(tagged(lines, **{"Game": "goose", **TWO, **tags}), prove="all")
    assert (verdict.plies, verdict.status) == (plies, "illegal" if rule else "legal")
    if rule:
        foul = fault(verdict)
        assert (foul.rule, foul.proof.result) == (rule, "confirmed")
        assert (foul.ply, foul.move) == (plies + 1, lines.splitlines()[-1])


@pytest.mark.parametrize(
    ("game", "position", "line"),
    [("dada", "red 8", "red 3+4"), ("trophy-race", "", "red 3"), ("goose", "red 27", "red pass")],
)
def test_a_line_that_may_lack_its_move_is_no_foul(game, position, line):
    verdict = one(tagged(line, Game=game, Position=position, **TWO))
    assert (verdict.status, fault(verdict).rule, fault(verdict).line) == ("unreadable", "syntax", 5)


@pytest.mark.parametrize(
    ("tags", "lines", "option", "ply"),
    [
        ({"Game": "dada", "Position": "red 20"}, "red 6+6 20-32", "entering=required", 1),
        ({"Game": "stakes"}, "red stake 3\nblue fold -> blue 2", "half=down", 2),
        ({"Game": "halma", "Options": "directions=all"}, "1. e1-f1", "directions=diagonal", 1),
        ({"Game": "dames", "FEN": "W:W32,35:B30,27,17"}, "1. 35x24", "majority=on", 1),
        ({"Game": "chaos", "Pieces": 3}, "red b8-b7\nblue b1-b2\nred c8-a6",
         "jump-over=opponent", 3),
        ({"Game": "chaos", "Pieces": 3, "Position": "? d5 f5 g5 e6 b3 c4"}, "red f5-e4",
         "diagonal-step=no", None),
    ],
)  # fmt: skip
def test_a_game_that_is_legal_only_by_our_reading_says_so(tags, lines, option, ply):
    verdict = one(tagged(lines, **TWO, **tags))
    (note,) = (f for f in verdict.findings if f.rule == "reading-dependent")
    assert (verdict.status, note.severity, note.ply) == ("legal", "note", ply)
    assert f"not with {option}" in note.message


def test_a_game_that_every_reading_allows_has_no_such_note():
    assert rules(one(tagged("red 6+6 enter\nred 1+2 1-4", Game="dada", **TWO))) == []


@pytest.mark.parametrize(
    ("game", "tags", "lines", "rule"),
    [
        # Neither horse can take the sum, but each can take a die.
        ("dada", {"Position": "red 20 60, blue 49"}, "red 1+3 pass", "pass-not-allowed"),
        # One horse of two is in, by a throw with pips to spare.
        ("trophy-race", {"Position": "red 39"}, "red 6 39-1\nblue 1 11-12", None),
        ("stakes", {"Options": "fold=first"},
         "red stake 1\nblue raise 2\nred raise 4\nblue raise 8\nred raise 16\nblue fold -> blue 2",
         None),
        # The duty follows a piece that another player moves.
        ("chaos", {"Pieces": 3, "Position": "red d5 b1 c1, blue b3 f5 g2; reclaim f5"},
         "red f5-f4\nblue b3-b4", "reclaim-required"),
        ("chaos", {"Pieces": 3, "Position": "red d8 b1 c1, blue d7 d5 d3"}, "red d8-d2", None),
        ("halma", {"FEN": "W:Wa1:Bb2,d4,f6,h8"}, "a1-i9", None),
    ],
)  # fmt: skip
def test_engine_and_z3_agree_on_a_rare_case(game, tags, lines, rule):
    verdict = one(tagged(lines, Game=game, **TWO, **tags), prove="all")
    fouls = [(f.rule, f.proof.result) for f in verdict.findings if f.severity != "note"]
    assert fouls == ([(rule, "confirmed")] if rule else [])
    assert verdict.proved_plies == verdict.plies == len(lines.splitlines()) - len(fouls)


def test_lines_with_no_tags_are_told_that_they_need_their_players():
    assert "[Players" in fault(one("Zoé 3 -> 5\nPapa 6\n", game="oie")).message


def test_two_wrong_challenges_in_chaos_cost_two_turns():
    position = "red b6 d6 f6, blue b3 d3 f3"
    lines = (
        "red b6-b5\nblue challenge wrong\n"  # Blue would move next, and misses that turn.
        "red d6-d5\n"
    )
    assert chaos(lines, position).status == "legal"
    # With a turn lost already, the wrong challenge makes two, so Red moves three times running.
    owing = f"{position}; lost blue 1"
    assert chaos(f"{lines}red f6-f5\nblue b3-b4", owing).status == "legal"
    assert fault(chaos(f"{lines}blue b3-b4", owing)).rule == "wrong-turn"
