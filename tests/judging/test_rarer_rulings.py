"""Rulings that turn on one seldom used condition each."""

import pytest
from calling import call
from helpers import TRANSCRIPTS, judged, one, tagged, verdicts

from referee.judging.identity import are_versions, identity_of


@pytest.mark.parametrize(
    ("pieces", "plies", "rule"),
    [
        ("WK47,K48,36:BK3,K4,15", 48, "king-moves"),
        ("WK47,K48,K49:BK4", 30, "three-against-king"),
        ("WK47,K48:BK4", 8, "two-against-king"),
    ],
)
def test_the_count_in_a_fen_goes_to_the_ending_that_is_on_the_board(pieces, plies, rule):
    def outcome(counted):
        return one(tagged("1. 47-42 4-9", GameType="20", FEN=f"W:{pieces}:H{counted}")).outcome

    assert (outcome(plies).rule, outcome(plies - 1)) == (rule, None)


def test_an_exported_game_does_not_keep_the_number_of_another_variant():
    text = tagged("1. 46-41 *", GameType="40")
    written = call("export", "-", "--game", "wolf-and-sheep", "--no-log", stdin=text).stdout
    assert ("[GameType " in written, one(written).game) == (False, "wolf-and-sheep")


def test_a_claims_sheet_says_that_z3_confirms_its_counts():
    game = TRANSCRIPTS / "international-repetition.pdn"
    sheet = " ".join(call("adjudicate", game, "--claim", "draw", "--no-log").stdout.split())
    assert "Z3 followed the game to the claim, and confirms the counts." in sheet


def test_moves_that_another_game_plays_much_later_do_not_make_a_version_of_it():
    def identity(moves):
        return identity_of(judged(tagged(moves, White="Ann", Black="Bob", Event="Open", Round="1")))

    short = identity("1. 31-26 20-25 2. 36-31 15-20 3. 41-36 10-15")
    near = identity("1. 31-26 20-25 2. 36-31 15-20 3. 41-36 16-21")
    later = identity(
        "1. 31-26 20-25 2. 32-28 18-22 3. 37-32 12-18 4. 42-37 7-12 5. 47-42 1-7 "
        "6. 36-31 15-20 7. 41-36 10-15"
    )
    assert (are_versions(short, near), are_versions(short, later)) == (True, False)


def test_an_untagged_game_on_a_larger_board_than_its_files_is_not_convicted():
    english = "1. 11-15 23-19 2. 8-11 22-17 3. 4-8 17-13 4. 15-18 24-20 1/2-1/2\n\n"
    *others, last = verdicts(english * 6 + "1. 34-30 20-25 2. 39-34 *")
    assert {verdict.game for verdict in others} == {"english"}
    assert (last.game, last.status) == ("international", "legal")
