"""Each fast path, held against the careful one that it spares."""

import json
import re
from itertools import pairwise
from random import Random

import pytest
from helpers import judged, one, tagged

from referee.games.plies import Interpretation
from referee.games.position_search import states_of
from referee.games.registry import rule_book, rules_for
from referee.games.replay import replay
from referee.judging.clocks.flags import clock_objections
from referee.judging.clocks.screening import clocks_need_a_look
from referee.model.errors import Unreadable
from referee.notation.files.records import Record
from referee.notation.json import JsonCutter, JsonGame
from referee.notation.pdn.embedded_json import measure_extent
from referee.notation.pdn.moves import Line, code_name
from referee.notation.pdn.scanning import (
    has_digits_in_a_row,
    is_first_letter_in_a_move,
    read_plain_moves,
)
from referee.notation.transcript import _WORD_FIRST, Transcript


def random_moves(random, rules, plies):
    state, moves = rules.start(), []
    while len(moves) < plies and (legal := rules.legal_moves(state)):
        move, state = rules.successors(state, random.choice(legal))[0]
        moves.append(move)
    return moves


def numbered(moves):
    return " ".join(move if n % 2 else f"{n // 2 + 1}. {move}" for n, move in enumerate(moves))


def face(seconds):
    return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"


ODD_COMMENTS = [
    *("", "{good}", "{[%emt 0:02:00]}", "{[%clk 0:00:00]}", "{[%clk 0:00:61]}", "{[%clk 0:59]}"),
    *("{[%clock w0:00:00 B0:00:30]}", "{[%clock w0:00:30 B0:00:00]}", "{%clk 0:00:01]}"),
    *("{[%clk 0:00:01] [%clk 0:09:00]}", "(1. 31-26 {[%clk 0:00:01]})", "{[%clk -0:00:01]}"),
]


def clocked_game(random):
    """Its clocks gain about as much as they may, and some comments are odd."""
    game = random.choice(["international", "english"])
    control = random.choice(["60", "60+2", "60+2.5", "4/60+3:30", "60d2", "*60", "?"])
    site, most = random.choice([("Anytown", 1), ("https://lidraughts.org/a", 16)])
    increment = {"60+2": 2, "60+2.5": 2, "4/60+3:30": 3}.get(control, 0)
    has_both, left, moves = random.random() < 0.5, [60, 60], []
    for ply, move in enumerate(random_moves(random, rules_for(rule_book(game), {}), 12)):
        side = (ply + (game == "english")) % 2
        gain = random.choices([-3, 0, most, most + 1, most + 1 + increment], [20, 10, 5, 1, 1])[0]
        left[side] += increment + gain
        comment = f"{{ [%clk {face(left[side])}] }}"
        if has_both:
            comment = f"{{[%clock w{face(left[0])} B{face(left[1])}]}}"
        moves.append(f"{move} {random.choice(ODD_COMMENTS) if random.random() < 0.04 else comment}")
    return tagged(numbered(moves) + " *", Game=game, TimeControl=control, Site=site)


def test_clocks_that_are_cleared_quickly_have_no_finding_when_they_are_run():
    random, cleared, faulty = Random(1), 0, 0
    for _ in range(250):
        judgement = judged(text := clocked_game(random), prove="none")
        objections = clock_objections(judgement.transcript, judgement.replay)
        is_cleared = not clocks_need_a_look(judgement.transcript, judgement.replay)
        assert not (is_cleared and objections), text
        cleared, faulty = cleared + is_cleared, faulty + bool(objections)
    assert cleared > 30 and faulty > 30


@pytest.mark.parametrize(
    ("moves", "rule"),
    [
        ("1. 32-28 {[%clock w0:00:00 B0:01:00]} 19-23 {[%clock W0:00:00 b0:00:50]}", "flag-fall"),
        ("1. 32-28 {[%clk 0:00:50]} 19-23 {[%clk 0:00:00]}", "flag-fall"),
        ("32-28 (31-26 {[%clk 0:01:01]} 20-25) 19-23 28x19 {[%clk 0:01:02]}", "clock-inconsistent"),
        ("1. 32-28 % [%clk 0:00:30]\n19-23 2. 28x19 {[%clk 0:00:40]}", "clock-inconsistent"),
    ],
)
def test_the_only_fault_of_a_clock_is_not_cleared(moves, rule):
    verdict = one(tagged(f"{moves} *", GameType=20, TimeControl=60))
    assert rule in [finding.rule for finding in verdict.findings]


def abbreviation(random, move):
    """Mostly right. It may have the wrong sign or file, or fit two pieces."""
    start, *others = [code_name(code) for code in move.squares]
    file = start[0] if random.random() < 0.99 else random.choice("abcdefgh")
    signs = [":", "x", "", "-"] if move.sign == "x" else ["", "", "-", ":"]
    sign = random.choices(signs, [10, 10, 5, 1])[0]
    return file + sign + (":".join(others) if random.random() < 0.2 else others[-1])


@pytest.mark.parametrize("game", ["russian", "brazilian", "turkish", "frisian", "spantsiretti"])
def test_abbreviations_replay_in_the_fast_loop_as_in_the_careful_one(game):
    random, skimmed = Random(game), 0
    rules = rules_for(rule_book(game), {}).in_notation(True)
    for _ in range(6):
        moves = [
            abbreviation(random, move) if random.random() < 0.7 else str(move)
            for move in random_moves(random, rules, 90)
        ]
        text = tagged(numbered(moves) + " *", Game=game)
        careful = judged(text, prove="none")
        assert one(text, prove="none").findings == careful.findings(), text
        slow = careful.replay
        fast = replay(Interpretation(slow.rules, slow.start, slow.moves))[0]
        assert (fast.plies, fast.final, fast.digest) == (slow.plies, slow.final, slow.digest)
        for _, _, line, index, stop in fast.skims:
            skimmed += sum(line.written(at, None).move.is_abbreviated for at in range(index, stop))
    assert skimmed > 30


def jump_by_jump(random, move):
    """Mostly right. A jump may be left out, repeated, undone or have the other sign."""
    squares = [code_name(code) for code in move.squares]
    jumps = [f"{start}{move.sign}{end}" for start, end in pairwise(squares)]
    if len(jumps) == 1 or random.random() < 0.85:
        return jumps
    return random.choice(
        [
            jumps[:-1],
            [*jumps, jumps[-1]],
            [*jumps, f"{squares[-1]}x{squares[-2]}"],
            [jump.replace("x", "-") for jump in jumps],
            [jumps[0].replace("x", "-"), *jumps[1:]],
            [jumps[0], "x".join(squares[1:])],
            [jumps[0], f"{squares[1]}x{squares[-1]}"],
            [jumps[0], f"({jumps[0]})", *jumps[1:]],
        ]
    )


@pytest.mark.parametrize("game", ["international", "russian", "english", "turkish", "frisian"])
def test_a_jump_to_a_token_replays_in_the_fast_loop_as_in_the_careful_one(game):
    random, skimmed, rules = Random(game), 0, rules_for(rule_book(game), {})
    for _ in range(8):
        moves = random_moves(random, rules, 120)
        tokens = [token for move in moves for token in jump_by_jump(random, move)]
        text = tagged(" ".join(tokens) + " *", Game=game)
        careful = judged(text, prove="none")
        assert one(text, prove="none").findings == careful.findings(), text
        slow = careful.replay
        fast = replay(Interpretation(slow.rules, slow.start, slow.moves))[0]
        assert (fast.plies, fast.reached, fast.digest) == (slow.plies, slow.reached, slow.digest)
        assert states_of(fast) == states_of(slow)
        skimmed += sum(ply.width > 1 for ply in slow.history)
        skimmed -= sum(ply.width > 1 for ply in fast.history)
    assert skimmed > 8


def test_a_draw_after_a_skimmed_capture_is_placed_at_its_own_move():
    moves = "48x39 39x28 3-9 " + "46-41 9-3 41-46 3-9 " * 3
    text = tagged(f"{moves}*", GameType=20, FEN="W:W48,K46,50,49:B43,33,K3,1,2")
    findings = one(text).findings
    assert findings == judged(text).findings()
    assert [finding.rule for finding in findings] == ["notation", "played-past-draw"]


def test_the_fast_reader_reads_what_the_careful_one_does():
    """The careful one gets each word before a no-break space, and comments that are kept."""
    random = Random(3)
    words = ["cd4", "e:c3", "axb4", "c3-d4", "g7:e5", "{a}", "{ [%clk 0:01:00] }", "{}", "7."]
    odd = ["md4", "cd0", "cd10", "c:d", "cd4!", "e:c3:a5", "32-28", "{a{b}", '{"a}', "ab", "c;d4"]
    for _ in range(300):
        chosen = [random.choice(odd if random.random() < 0.1 else words) for _ in range(8)]
        quick = tagged("  ".join([*chosen, "     *"]), GameType=25)
        slow = tagged("\xa0 ".join([*chosen, "     *"]), GameType=25)
        assert what_is_read(quick, False) == what_is_read(slow, True), quick


def what_is_read(text, keeps_comments):
    try:
        return Transcript(Record(text), keeps_comments).movetext().main.moves
    except Unreadable as error:
        return error.rule, error.offset


def test_the_fast_reader_takes_abbreviations_and_comments():
    line = Line(0)
    read_plain_moves(b"1. cd4 {good} fe5 2. d:f6 gxe5 3. bc3" + b" " * 9, 0, line, True)
    moves = [str(line.written(index)) for index in range(len(line.moves))]
    assert moves == ["cd4", "fe5", "dxf6", "gxe5", "bc3"]


@pytest.mark.parametrize(
    "game",
    [
        {"id": "a}", "moves": "32-28", "clock": {"initial": 60}},
        {"note": 'a "{" \\', "moves": [[32, 28], {"from": 19, "to": 23}]},
        {"moves": "32-28", "next": {"moves": "31-27"}},
        {"MOVES": "32-28"},
        {"moves": "32-28 " * 2000},
    ],
)
@pytest.mark.parametrize("indent", [None, 2])
def test_a_decoded_game_ends_where_its_brackets_do(game, indent):
    written = json.dumps(game, indent=indent)
    text = f"[{written},{written}]"
    assert measure_extent(text, 1, len(text)).end == 1 + len(written)
    assert JsonCutter().cut(text, 1, len(text)) == (1 + len(written), True)


def test_json_with_one_character_changed_is_broken_just_if_the_decoder_says_so():
    whole = '{"id":"a", "7":[1,{}],"rated": true,"moves":"32-28"}'
    for at in range(1, len(whole) + 1):
        for sign in ["", *',:"{}[]7 \x0c']:
            for text in (whole[:at] + sign + whole[at:], whole[:at] + sign + whole[at + 1 :]):
                assert is_called_broken(text) == is_broken(text), text


@pytest.mark.parametrize(
    "members",
    [
        '"a":1,"moves" :\n"32-28"',
        '"a":"moves","moves":"32-28"',
        '"opening":{"moves":"31-27"},"moves":"32-28"',
        '"opening":{"moves":"31-27"},"mOveS":"32-28"',
        '"opening":{"moves":"31-27"},"mo\\u0076es":"32-28"',
    ],
)
def test_the_moves_of_json_are_found_under_their_own_key(members):
    game = JsonGame(text := f"{{{members}}}")
    assert (game.body, game.moves.split()) == (text.index('"32-28"'), ["32-28"])


@pytest.mark.parametrize("key", ["moves", "mOveS", "mo\\u0076es"])
def test_json_with_moves_twice_is_refused_however_the_key_is_spelled(key):
    with pytest.raises(Unreadable, match="twice"):
        JsonGame(f'{{"moves":"32-28","{key}":"31-27"}}')


def is_broken(text):
    try:
        json.loads(text)
    except ValueError:
        return True
    return False


def is_called_broken(text):
    try:
        JsonGame(text)
    except Unreadable as error:
        return "is broken" in str(error.message)
    return False


def test_digits_in_a_row_are_found_wherever_they_stand():
    random = Random(1)
    for _ in range(2000):
        text = "".join(random.choices("0199-", k=random.randrange(12)))
        assert has_digits_in_a_row(text, 4) == bool(re.search(r"\d{4}", text)), text


@pytest.mark.parametrize(
    "value", ["123456789012345678901234", "-9223372036854775809", "-0", "0.1", "1e999", "NaN"]
)
def test_a_number_in_json_keeps_its_value_whichever_decoder_reads_it(value):
    text = f'{{"id":{value},"variant":"standard","moves":"32-28"}}\n'
    assert one(text).tags["GameId"] == str(json.loads(value))


@pytest.mark.parametrize(
    ("white", "black", "is_noted"),
    [
        ("Ann O'Neil", "ONEIL, ann", True),
        ("Li Wei", "Wei Li", False),
        ("Zoé Roy", "Zoe Roy", True),
        ("Engine 1.2", "Engine 2.1", False),
        ("Ann", "Bob", False),
    ],
)
def test_the_sum_of_letters_hides_no_player_who_has_both_colours(white, black, is_noted):
    verdict = one(f'[White "{white}"] [Black "{black}"] [GameType "20"] 1. 32-28 *')
    assert any(finding.rule == "bad-tag" for finding in verdict.findings) == is_noted


def test_a_word_before_the_first_capture_is_never_taken_for_a_move():
    random, cleared = Random(2), 0
    pieces = ["1.", " ", "\n", "32-28", "28x19", "c3", "cd4", "Ann", "{Ann}", "{", "}", ":", "é"]
    for _ in range(3000):
        text = "".join(random.choices(pieces, k=random.randrange(6)))
        if is_first_letter_in_a_move(text, 0):
            cleared += 1
            assert _WORD_FIRST.match(text) is None, text
    assert cleared > 100
