"""No verdict rests on a guess, whatever signs and words stand in and around the moves.

The signs and letters are drawn from Unicode, and not from the forms that the reader knows.
"""

import json
import re
import unicodedata
from random import Random
from string import ascii_lowercase

import dressing
import pytest
from helpers import rules, verdicts

CHARACTERS = [chr(code) for code in range(0x21, 0x2C00)]
SIGNS = [c for c in CHARACTERS if unicodedata.category(c)[0] in "PS"]
LETTERS = [c for c in CHARACTERS[:0x500] if c.isalpha()]
# The signs that cut, skip or bracket text are drawn more often.
ALPHABETS = [SIGNS, [c for c in SIGNS if c.isascii()], "*%#(){}[];", LETTERS, ascii_lowercase]
SEEDS = [(game, seed) for game in dressing.GAMES for seed in range(2)]
SHEETS, TEXTS = 3, 40


def word(random):
    alphabet = random.choice(ALPHABETS)
    return "".join(random.choices(alphabet, k=random.choice([1, 1, 1, 2, 3, 5])))


def filler(random, most):
    """Up to so many words and signs, with or without blanks around them."""
    words = [word(random) for _ in range(random.randint(1, most))]
    return "".join(random.choice(["", " ", " ", "\n"]) + each for each in [*words, ""])


def figures(random):
    """A time or a year."""
    time = f"{random.randint(1, 59)}:{random.randint(0, 59):02}"
    return random.choice([time, time, str(random.randint(1850, 2030))])


def parted(move, random):
    """The move with something else between its squares."""
    return filler(random, 2).join(re.split("[-x:]", move))


def numbered(moves, style):
    return [
        f"{style.format(ply // 2 + 1)}{move}" if ply % 2 == 0 else move
        for ply, move in enumerate(moves)
    ]


def whole(game, moves, random):
    moves += random.choice(["", " *", "\n1-1"])
    if random.random() < 0.15:
        return json.dumps({"variant": game, "moves": moves})
    return f'[GameType "{dressing.GAMES[game]}"]\n\n{moves}'


def comments_out_a_move(text):
    """Do the braces among the signs make a comment of a square? A comment may hold any move."""
    return re.search(r"\{[^}]*\d[^}]*\}", text) is not None


def with_a_hidden_foul(sheet, random):
    style = random.choice(["{}. ", "{}.", ""])
    *played, foul = numbered([*sheet.moves[: sheet.ply], parted(sheet.foul, random)], style)
    before, after = (random.choice(["", "", filler(random, 3)]) for _ in range(2))
    if random.random() < 0.8:
        # After a word, the reader takes the foul for prose and goes on.
        foul = f"{''.join(random.choices(LETTERS, k=4))} {parted(sheet.foul, random)}"
    if sheet.rule in dressing.NOT_THE_MOVERS:
        # With no number, a move of another piece may be a threat.
        number = f"{sheet.ply // 2 + 1}{'...' if sheet.ply % 2 else '.'}"
        foul = f"{random.choice(['', word(random)])} {number} {parted(sheet.foul, random)}"
    if random.random() < 0.7:
        # The reader gets past most of these, so that only the search for a foul can find it.
        form = random.choice(["% {}\n", "\n# {}\n", "({} {})"])
        foul = form.format(*[word(random)] * form.count("("), " ".join(foul.split()))
        before = after = ""
    moves = f"{' '.join(played)} {before} {foul} {after}"
    if comments_out_a_move(moves):
        return with_a_hidden_foul(sheet, random)
    return whole(sheet.game, moves, random)


def with_noise(sheet, random):
    moves = list(sheet.moves)
    for ply in random.sample(range(len(moves)), random.choice([1, 1, 1, 2, 3])):
        sign = random.choice(random.choice(ALPHABETS[1:3]))
        moves[ply] = random.choice(
            [
                parted(moves[ply], random),
                f"{filler(random, 3)} {moves[ply]}",
                f"{moves[ply]}{filler(random, 3)}",
                f"{moves[ply]} {figures(random)}",
                # The reader gets past most of these, so that the verdict rests on its guesses.
                f"{moves[ply]} {sign}",
                f"{moves[ply]} {random.choice('*%')}{filler(random, 2)}",
                f"{moves[ply]} ({filler(random, 3)})",
                f"({moves[ply]})",
                f"{moves[ply]}\n",
            ]
        )
    style, gaps = random.choice(["{}. ", "{}.", ""]), random.choice([" ", "\n", "  \n"])
    text = "".join(move + random.choice(gaps) for move in numbered(moves, style))
    if comments_out_a_move(text):
        return with_noise(sheet, random)
    return whole(sheet.game, text, random)


@pytest.mark.parametrize(("game", "seed"), SEEDS)
def test_a_planted_foul_is_never_legal(game, seed):
    random = Random(f"foul {game} {seed}")
    for text, statuses in judged_texts(with_a_hidden_foul, game, random):
        assert statuses != {"legal"}, text


@pytest.mark.parametrize(("game", "seed"), SEEDS)
def test_a_legal_game_is_never_illegal(game, seed):
    for text, statuses in judged_texts(with_noise, game, Random(f"legal {game} {seed}")):
        assert "illegal" not in statuses, text


def judged_texts(write, game, random):
    """Each text with its statuses. An unreadable text shows little, so many must be read."""
    read = 0
    for _ in range(SHEETS):
        sheet = dressing.sheet(game, 1, random)
        for _ in range(TEXTS):
            text = write(sheet, random)
            found = verdicts(text, prove="none")
            assert not any("internal-error" in rules(verdict) for verdict in found), text
            statuses = {verdict.status for verdict in found}
            read += "unreadable" not in statuses
            yield text, statuses
    assert read > SHEETS * TEXTS / 3
