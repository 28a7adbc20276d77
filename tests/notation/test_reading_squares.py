"""Notations that only a position or a whole file can resolve."""

import pytest
from calling import call
from helpers import fault, one, rules, tagged, verdicts, write

import referee

TWO_KINGS = "W:WKc1,Kc5:Bh8"
FROM_ZERO = "8-12 23-19 4-8 27-23 0-4 31-27 1/2-1/2\n"


def summary(text, **options):
    return [(v.status, v.plies) for v in verdicts(text, prove="none", **options)]


def test_abbreviated_moves_are_the_same_game_and_z3_confirms_each():
    short = one("1.cd4 fe5 2.d:f6 ge5 3.ab4", game="russian", prove="all")
    full = one("1.c3-d4 f6-e5 2.d4:f6 g7:e5 3.a3-b4", game="russian")
    assert (short.status, short.position, short.proved_plies) == ("legal", full.position, 5)
    assert short.findings == full.findings


@pytest.mark.parametrize(
    ("moves", "rule"),
    [
        ("1. cd4 bc5 2. ab4", "capture-required"),
        ("1. ce5", "illegal-move"),
        ("1. cd4 ab4", "illegal-move"),
        ("1. cd4 bc5 2. dxf6", "illegal-move"),
        ("1. jk4", "illegal-move"),
    ],
)
def test_an_abbreviated_foul_is_confirmed_as_written(moves, rule):
    finding = fault(one(moves, game="russian"))
    assert (finding.rule, finding.move) == (rule, moves.split()[-1])
    assert finding.proof.result == "confirmed"


def test_a_missing_ply_and_a_variation_among_abbreviated_moves():
    assert summary("1. cd4 2. ab4", game="russian") == [("undecided", 1)]
    assert rules(one("1. cd4 (ab4) (fe5 2. d:f6) ba5", game="russian")) == ["notation"]


def test_a_file_with_no_piece_of_the_mover():
    finding = fault(one(tagged("1. hg7", Game="russian", FEN=TWO_KINGS)))
    assert (finding.message, finding.proof.result) == ("White has no piece on file h", "confirmed")


@pytest.mark.parametrize("later", ["c1-b2", "c5-b4"])
def test_later_moves_decide_which_piece_of_a_file_moved(later):
    verdict = one(tagged(f"1. ce3 hg7 2. {later}", Game="russian", FEN=TWO_KINGS), prove="all")
    assert (verdict.status, rules(verdict)) == ("legal", ["ambiguous-capture"])


def test_the_library_takes_abbreviated_moves_and_never_guesses():
    game = referee.Game("russian")
    game.push("cd4")
    assert game.moves == ["c3-d4"]
    with pytest.raises(referee.AmbiguousMove):
        referee.Game("russian", TWO_KINGS).push("ce3")


def test_a_bare_x_is_the_only_capture():
    text = tagged("1. x 1-6", GameType=40, FEN="W:W32,50:B28,1")
    assert one(text, prove="all").proved_plies == 2
    assert summary("1. 32-28 18-22 2. x") == [("undecided", 2)]


def test_a_last_x_in_a_russian_book_is_no_move():
    assert summary("1. cd4 fe5 2. d:f6 x") == [("legal", 3)]


@pytest.mark.parametrize("game", [None, "english"])
@pytest.mark.parametrize(
    ("first", "other", "foul"),
    [
        (FROM_ZERO, "9-13 20-16 5-9 24-20 1-5 1-1\n", "9-13 22-18 4-9 1-1\n"),
        (
            "8-12 20-16 4-8 24-20 0-4 1-1\n",
            "10-14 21-17 14x21 24x17 1-1\n",
            "10-14 21-17 6-10 1-1\n",
        ),
    ],
)
def test_a_square_zero_decides_for_its_whole_file(first, other, foul, game):
    found = verdicts(other + first + foul, game=game)
    assert [(v.game, v.status) for v in found] == [
        ("english", s) for s in ("legal", "legal", "illegal")
    ]
    assert (fault(found[2]).rule, fault(found[2]).proof.result) == ("capture-required", "confirmed")


def test_a_foul_that_is_legal_in_the_usual_numbering_is_doubted():
    found = verdicts(f"9-13 20-16 5-9 24-20 1-5 1-1\n{FROM_ZERO}9-13 22-18 5-9 1-1\n")[-1]
    assert (found.status, fault(found).rule) == ("undecided", "doubtful-reading")


def test_a_garbled_zero_does_not_renumber_a_file():
    assert summary("1. 31-26 0-25 2. 37-31\n1. 32-28 19-23") == [("unreadable", 0), ("legal", 2)]


def test_a_score_with_a_zero_stays_a_score():
    assert [v.recorded_result for v in verdicts("1. 32-28 12-0\n1. 33-28 0-4")] == ["12-0", "0-4"]


@pytest.mark.parametrize(
    ("count", "moves", "game"),
    [(100, "1. 32-28", "international"), (64, "1. c3-d4", "russian"), (64, "1. 11-15", "english")],
)
def test_a_game_type_may_count_squares(count, moves, game):
    verdict = one(tagged(moves, GameType=count))
    assert (verdict.game, verdict.status) == (game, "legal")


def test_a_game_type_of_64_is_never_a_larger_board():
    assert one(tagged("1. 32-28 19-23", GameType=64), prove="none").status != "legal"


@pytest.mark.parametrize("tag", ["20,W,0,0,N,0", "20,W,8,8,N2,0", "20,?", "nonsense"])
def test_the_option_wins_over_a_broken_tag(tag):
    text = tagged("1. 32-28", GameType=tag)
    assert (summary(text), summary(text, game="international")) == (
        [("unreadable", 0)],
        [("legal", 1)],
    )


@pytest.mark.parametrize(
    ("fen", "game"),
    [
        ("B:W21-32:B1-12", "english"),
        ("W:W31-50:B1-20", "international"),
        ("W:W43-72:B1-30", "canadian"),
        ("W:Wa1,c3:Bh8", "russian"),
        ("W:Wa2,b2:Ba7,b7", "turkish"),
    ],
)
def test_a_position_with_no_moves_is_detected_by_its_squares(fen, game):
    assert one(tagged("*", FEN=fen)).game == game


def test_the_null_move_keeps_the_pieces_of_a_set_up_before_it():
    moves = '1. 32-28 /FEN "W:W28:B23"/ /FEN "B::"/ 1... 23x32'
    verdict = one(tagged(moves, GameType=20), prove="all")
    assert (verdict.status, verdict.plies, verdict.position) == ("legal", 2, "W:W:B32")


@pytest.mark.parametrize(("counted", "is_drawn"), [(47, False), (48, True)])
def test_a_fen_carries_its_count_toward_a_draw(counted, is_drawn):
    text = tagged("70. 47-42 4-9", GameType=20, FEN=f"W:WK47,36:BK4,15:H{counted}:F70")
    verdict = one(text, prove="all")
    assert (verdict.status, verdict.outcome is not None) == ("legal", is_drawn)


@pytest.mark.parametrize(("counted", "rule"), [(29, None), (30, "three-against-king")])
def test_in_an_ending_the_count_is_the_endings(counted, rule):
    text = tagged("1. 47-42 4-9", GameType=20, FEN=f"W:WK47,K48,K49:BK4:H{counted}")
    verdict = one(text, prove="all")
    assert (verdict.status, verdict.outcome and verdict.outcome.rule) == ("legal", rule)


def test_z3_follows_a_null_move():
    verdict = one(tagged('1. 32-28 /FEN "W::"/ 2. 37-32', GameType=20), prove="all")
    assert (verdict.status, verdict.proved_plies, rules(verdict)) == (
        "legal",
        2,
        ["position-replaced"],
    )


def test_a_misspelt_game_gets_the_nearest_name():
    assert "did you mean russian" in fault(one(tagged("1. c3-d4", Game="rusian"))).message


def test_repair_and_export_give_the_usual_numbers():
    first = "8-12 20-16 4-8 24-20 0-4 1-1\n"
    write("games.txt", first + "1. 10-14 21-17 2. 14x21 24x16 1-1\n")
    assert "1. 9-13 21-17 2. 5-9 25-21 3. 1-5" in call("export", "games.txt").stdout
    assert "25x18" in call("repair", "games.txt", "--index", 2, "--game", "english").stdout


def test_a_cyrillic_letter_that_is_read_as_a_digit_is_noted():
    (note,) = one(tagged("1. cЗ-d4 f6-e5 *", GameType=25)).findings
    assert note.message == "read the Cyrillic letter З as the digit 3"
