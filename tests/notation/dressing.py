"""Writes a game in the forms of docs/reference/reading.md, with or without a planted foul."""

import json
import re
from typing import NamedTuple

import referee

GAMES = {"international": 20, "english": 21, "russian": 25, "turkish": 30, "frisian": 40}


class Sheet(NamedTuple):
    """A legal game, and a foul that could have been played in place of the move at `ply`."""

    game: str
    moves: list
    ply: int
    foul: str
    rule: str


def sheet(game, place, random):
    """`place` is 0 for the first ply, 1 for one in the middle, and 2 for the last."""
    count = random.randint(4, 14)
    ply = (0, random.randint(1, count - 2), count - 1)[place]
    board, moves, steps = referee.Game(game), [], []
    for _ in range(count + 8):
        legal = board.legal_moves
        steps += [move for move in legal if "-" in move]
        moves.append(random.choice(legal))
        board.push(moves[-1])
    # A move that is legal at another time, or the reverse of one.
    steps += ["-".join(step.split("-")[::-1]) for step in steps]
    while True:
        foul = random.choice(steps)
        verdict = plain_verdict(game, [*moves[:ply], foul])
        # Elsewhere it would be a second thought on the last move, which is no foul.
        is_alternative = ply and plain_verdict(game, [*moves[: ply - 1], foul]).status == "legal"
        if verdict.status == "illegal" and not is_alternative:
            rule = next(f.rule for f in verdict.findings if f.severity == "violation")
            return Sheet(game, moves[:count], ply, foul, rule)


def plain_verdict(game, moves):
    (verdict,) = referee.check_text(" ".join(moves), game=game, prove="none")
    return verdict


def _unsigned(move):
    squares = re.split("[-x:]", move)
    return "".join(square.zfill(2) for square in squares) if len(squares) == 2 else move


SPELLINGS = {
    "plain": lambda move: move,
    "padded": lambda move: re.sub(r"\b\d\b", r"0\g<0>", move),
    "spaced": lambda move: re.sub(r"(?<=\d)-(?=\d)", "- ", move),
    "unsigned": _unsigned,
    "capitals": str.upper,
    "typeset": lambda move: move.replace("-", "–").replace("x", "×"),
    "crossed": lambda move: move.replace("-", "x"),
    "cyrillic": lambda move: move.translate(str.maketrans("ace", "асе")),
    "bold": lambda move: f"**{move}**",
    "italic": lambda move: f"*{move}*",
}
MARKS = ["", "", "", "!", "?!", "*", " +", " =", " +1", " a.l.", "---A", "¹", " (b)", " [3]", " $1"]
MARKS += [" {a comment}", " (time trouble)", " % a comment\n", ","]
NUMBERS = {"dot": "{}. ", "glued": "{}.", "padded": "{:02}. ", "bracket": "{})", "bare": "{} "}
NUMBERS |= {"none": ""}
GAPS = [" ", "\n", "\r\n", "\r", "\\r\n", "\\r"]
ENDINGS = [" *", "\n*", " 1-1", " ½-½", "", "\n\nA good game", " 1-1\nPlayed on 12-10-2024"]
TOPS = [
    '[Event "a"]\n[GameType "{}"]\n\n',
    'Club night, 10-12 March\n\n[Blanc “A”]\n[gametype "{}"]\n',
    '% exported\n[Event "a]\nstray words\n[GameType "{}"]\n',
]

# Ways to write the move in question. `{n}` is the move with its number, and `{m}` the move alone.
# These write it as a move of the game.
AS_A_MOVE = ["{n}", "**{n}**", "*{n}*", "% a comment\\r{n}", "% a comment\\n{n}", "<b>{n}</b>"]
# These put it in text that may be passed over. The game may end there, or go on with a legal move.
NUMBERED = [
    "\n#{n}\n",
    "\n# then {n}\n",
    "\n``` {n}\n",
    "% {n}\n",
    "[%note {n}]",
    ":( {n} :)",
    ";( oh no {n} ;-)",
    "\n{n}?? and there was a protest. Correct was\n",
    "\nHere {n} was played, and taken back.\n",
    "[then {n}]",
    "\nA note. {{on the clock}} Then came **{n}**, alas.\n",
]
BARE = ["\n#{m}\n", "% {m}\n", ":( {m} :)", "[{m}]"]
# In a sentence, a move with no number is the next one only if it moves a piece of the side to move.
IN_A_SENTENCE = ["then {m}", "\nThen {m} was played, and taken back.\n", "\n# and then {m}\n"]
# A parenthesis is an aside if the main line goes on after it.
AT_THE_END = ["({m})", "(and then {m})", "({n})", "(and then {n})"]
AFTER_THE_RESULT = ["1-1 and then {m}", "*\nThen came {m}", "1-1\n#{n}"]
# The move numbers show that these belong to the game, and are not the next one.
AFTER_A_PAUSE = ["*\n\n{n}", "1-1\n\n{n}", "*\nAfter the pause came {n}"]
NOT_THE_MOVERS = ("no-piece", "wrong-turn")


def hiding_places(sheet):
    """Each form that must not hide this foul, and whether the game may go on after it."""
    forms = [(form, True) for form in NUMBERED + BARE]
    if sheet.rule not in NOT_THE_MOVERS:
        forms += [(form, True) for form in IN_A_SENTENCE] + [(form, False) for form in AT_THE_END]
        # After the result, `1923` is a year, unless the game is written so.
        if not re.match("18|19|20", sheet.foul):
            forms += [(form, False) for form in AFTER_THE_RESULT]
    return forms


class Dress:
    """One writer's habits. With `is_mixed`, each move may be spelled in another way."""

    def __init__(self, random, is_mixed):
        self.random = random
        self.is_mixed = is_mixed
        self.spelling = random.choice(list(SPELLINGS))
        self.number = random.choice(list(NUMBERS.values()))
        self.gap = random.choice(GAPS)
        self.has_labels = self.number == "{}. " and random.random() < 0.2
        self.has_replies = self.number == "{}. " and not self.has_labels and random.random() < 0.3

    def spelled(self, move):
        name = self.random.choice(list(SPELLINGS)) if self.is_mixed else self.spelling
        return SPELLINGS[name](move)

    def plies(self, moves, first=0):
        text = ""
        for ply, move in enumerate(moves, first):
            word = self.spelled(move)
            if self.has_replies and ply % 2:
                word = f"({word})"
            elif self.is_mixed and "*" not in word:
                word += self.random.choice(MARKS)
            if ply % 2 == 0:
                label = "White: " if self.has_labels and "*" not in word else ""
                text += f"{self.gap}{self.number.format(ply // 2 + 1)}{label}{word}"
            else:
                text += f" {ply // 2 + 1}... {word}" if ply == first else f" {word}"
        return text

    def whole(self, game, movetext):
        """The game with its tags and an ending, as PDN or as JSON."""
        movetext += self.random.choice(ENDINGS)
        if self.random.random() < 0.15 and "\\" not in movetext:
            text = json.dumps({"variant": game, "moves": movetext}, ensure_ascii=False)
            return self.random.choice(["{}", "[{}]", "```json\n{}\n```\n"]).format(text)
        return self.random.choice(TOPS).format(GAMES[game]) + movetext

    def around(self, sheet, form, move, rest):
        """The game up to the sheet's ply, `move` in this form, and the moves from ply `rest` on."""
        move, number = self.spelled(move), sheet.ply // 2 + 1
        numbered = f"{number}{'...' if sheet.ply % 2 else '.'} {move}"
        middle = form.format(n=numbered, m=move)
        before, after = self.plies(sheet.moves[: sheet.ply]), self.plies(sheet.moves[rest:], rest)
        return self.whole(sheet.game, f"{before} {middle} {after}")


def with_the_foul(sheet, random):
    """The texts of a game in which the foul was played, one for each form."""
    end = len(sheet.moves)
    for is_mixed in (False, True):
        dress = Dress(random, is_mixed)
        yield dress.whole(sheet.game, dress.plies([*sheet.moves[: sheet.ply], sheet.foul]))
    for form in AS_A_MOVE:
        yield Dress(random, random.random() < 0.5).around(sheet, form, sheet.foul, end)
    for form in AFTER_A_PAUSE if sheet.ply > 1 else []:
        dress = Dress(random, random.random() < 0.5)
        dress.number, dress.gap = "{}. ", " "
        yield dress.around(sheet, form, sheet.foul, end)
    for form, may_go_on in hiding_places(sheet):
        rest = random.choice([sheet.ply, end]) if may_go_on else end
        yield Dress(random, random.random() < 0.5).around(sheet, form, sheet.foul, rest)


def as_played(sheet, random):
    """The texts of the legal game, in each form that writes its moves as moves."""
    for is_mixed in (False, True):
        dress = Dress(random, is_mixed)
        yield dress.whole(sheet.game, dress.plies(sheet.moves))
    yield from _with_the_legal_move(sheet, AS_A_MOVE, sheet.ply + 1, random)


def with_a_legal_move_quoted(sheet, random):
    """The texts of the legal game, with one of its moves also in text that may be passed over."""
    return _with_the_legal_move(sheet, NUMBERED + BARE + IN_A_SENTENCE, sheet.ply, random)


def _with_the_legal_move(sheet, forms, rest, random):
    for form in forms:
        dress = Dress(random, random.random() < 0.5)
        dress.has_replies = False
        yield dress.around(sheet, form, sheet.moves[sheet.ply], rest)
