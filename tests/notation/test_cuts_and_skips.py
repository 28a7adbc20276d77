"""A cut, a skip or another spelling neither makes a foul nor hides one."""

import pytest
from helpers import fault, one, rules, tagged, verdicts

import referee

DAMES = '[Jeu "dames"]\n[Joueurs "Zoé et Papa"]\n'
GOOSE = '[Jeu "oie"]\n[Joueurs "Zoé et Papa"]\n'


def judged(moves):
    return one(tagged(moves, GameType=20), prove="none")


@pytest.mark.parametrize(
    "sheet",
    [
        "32-28 * 19-23 * {}",
        "32-28 19-23\n*\n\n{}",
        "1. 32-28 *\n19-23\n2. {}",
        "1. 32-28\n\n1. 19-23\n\n1. {}",
        "1. 32→28 19->23 2. {}",
        "32→28 * 19 to 23 {}",
        "1. 32 to 28 19 to 23 2. {}",
        "> 1. `32-28` `19-23`\n> 2. {}",
        "1: 32-28 | 19-23\n2: {}",
        "1;32-28;19-23\n2;{}",
        "White 32 to 28\nBlack 19 to 23\nWhite {}",
    ],
)
def test_these_sheets_are_read_whole(sheet):
    legal = judged(sheet.format("28x19"))
    assert (legal.status, legal.plies) == ("legal", 3)
    assert fault(judged(sheet.format("37-32"))).rule == "capture-required"


@pytest.mark.parametrize(
    "moves",
    [
        "32-28 % 19-23 28x19\n14x23",
        "32-28 % 17-21 31-26\n20-25 26x17",
        "(32-28) 19-23 (28x19)",
        "34-29 (\n#) 19-24 (a\nb) 35-30",
        "32-28 19-23 * 31-27 17-21",
        "1. 32-28 19-23 2. 28x19\n\n10-12 March",
        "1. 32-28 19-23 2. 28x19 14x23 12-8",
        "1. 32-28 (17-21) 2. (31-26) 20-25 3. 26x17 12x21",
        "12-10\n1. 32-28 19-23",
    ],
)
def test_a_foul_that_a_skip_or_a_stray_figure_explains_is_doubted(moves):
    assert fault(judged(moves)).rule == "doubtful-reading"


@pytest.mark.parametrize(
    "moves",
    [
        "1. 32-28 19-23 % 28x19 14x23 was forced\n2. 37-32",
        "32-28 19-23 {28x19 14x23} 37-32",
        "32-28 % 18-23 is usual\n19-23 37-32",
    ],
)
def test_a_foul_stands_if_no_skip_explains_it(moves):
    assert fault(judged(moves)).rule == "capture-required"


@pytest.mark.parametrize(
    "text",
    ["32-28 18-23 * 31-27 23x32", '1. 32-28 19-23\n[Result "*"]\n28x19 14x23'],
)
def test_the_rest_of_a_game_that_was_cut_is_not_convicted(text):
    assert [verdict.status for verdict in verdicts(text)] == ["legal", "undecided"]


@pytest.mark.parametrize(
    "remark",
    ["Puis de la 37e vers la 32e case", "Потом 37З32", "Then 37&#8211;32", ":-{ 2. 37-32 :-}"],
)
def test_a_foul_does_not_hide_in_a_remark(remark):
    assert fault(judged(f"1. 32-28 19-23\n{remark}")).rule == "move-skipped"


@pytest.mark.parametrize("sign", ";,|/")
def test_export_keeps_two_lines_of_a_variation_apart(sign, tmp_path):
    file = tmp_path / "game.pdn"
    file.write_text(tagged(f"1. 32-28 (1. 32-27 19-23{sign} 1. 31-26 16-21) 19-23", GameType=20))
    assert "(1. 32-27 19-23) (1. 31-26 16-21)" in referee.export(file).text


def test_ordinals_that_share_no_line_are_no_move():
    assert judged("1. 32-28 19-23\nIt was his 32nd game, and 7th win").status == "legal"


def test_lines_of_words_under_a_misspelt_game_tag_are_not_a_legal_game():
    assert one(tagged("ann enters\nbob passes", Event="x", Gmae="dada")).status == "undecided"


@pytest.mark.parametrize("game", ["dames", "english", "spanish", "portuguese", "thai", "russian"])
def test_the_first_name_gets_the_colour_that_it_moves(game):
    board = referee.Game(game)
    side, first = board.turn, board.legal_moves[0]
    board.push(first)
    verdict = one(tagged(f"bob {first}\nann {board.legal_moves[0]}", Game=game, Players="ann bob"))
    assert (verdict.status, verdict.tags[side.title()]) == ("legal", "bob")


@pytest.mark.parametrize("game", [DAMES + "Zoé 32-28\nPapa 19-23\n", GOOSE + "Zoé 3\nPapa 4\n"])
@pytest.mark.parametrize("line", ["Zoé gagne", "Zoé a gagné !", "Papa abandonne."])
def test_a_closing_line_is_the_result(game, line):
    verdict = one(game + line)
    assert (rules(verdict), verdict.recorded_result) == ([], "Zoé")


@pytest.mark.parametrize("stamp", ["[12:01]", "12/10/2024, 12:01 -", "[12.10.24, 12:01:07]"])
def test_a_game_by_turns_may_come_from_a_chat(stamp):
    verdict = one(f"{DAMES}{stamp} Zoé: 32-28\n{stamp} Papa: 19-23\n{stamp} Zoé: 37-32")
    assert fault(verdict).rule == "capture-required"
