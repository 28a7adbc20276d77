"""What a ruling says on paper."""

from arbiter import adjudicated, command, decide
from helpers import TRANSCRIPTS, tagged
from reports import pages_of

import referee
from referee.report.ruling_sheet import sheet_rows


def test_the_first_page_has_the_number_and_the_result_that_stands(page):
    text = (TRANSCRIPTS / "international-disputed.pdn").read_text()
    fingerprint = decide(text, "2-0").logged.fingerprint
    decide(text, "1-1")
    page.set_content(command("log", "rulings", 1, "--format", "html").stdout)
    first, *later = (" ".join(each.split()) for each in pages_of(page.pdf(format="A4")))
    assert "Ruling 1. Result: 2-0" in first
    assert "Now in force: Ruling 2" in first and "Result: 1-1, a draw." in first
    assert fingerprint in later[-1]


def test_a_board_is_drawn_only_if_the_record_has_moves_or_a_position():
    def has_board(moves, **tags):
        return "= position:" in adjudicated(tagged(moves, GameType=20, **tags)).stdout

    assert has_board("1. 32-28 *") and has_board("*", FEN="W:W28:B1")
    assert not has_board("*")


def test_a_result_under_an_uncertain_variant_says_so():
    text = tagged("*", White="Ann", Black="Bert", Result="1-0", FEN="W:W27,28,32:B12,13,18")
    rows = sheet_rows(referee.adjudicate(text, prove="none"))
    after_result = rows[[label for label, _ in rows].index("Result") + 1]
    assert after_result[1].startswith("variant-uncertain: ")


def test_a_result_that_rests_on_the_ruling_tag_says_so():
    text = tagged("1. 32-28 0-2", GameType=20, Result="0-2", Ruling="Cy: her phone rang")
    ruling = referee.adjudicate(text, prove="none")
    assert ruling.result_reason == "The Ruling tag says: Cy: her phone rang"
