"""A legal game, written out as clean PDN 3.0. A move list keeps its lines."""

import re
import textwrap
from collections import defaultdict

from referee.games.account import Ply, Replay
from referee.games.pdn_moves import shortest_form
from referee.judging.judgement import Judgement
from referee.model.kinds import Form, GameSource
from referee.notation.results import SAYS_NOTHING
from referee.notation.written import Line, Written
from referee.report.terminal import UNSAFE
from referee.rules.book import options_text

_FIRST_TAGS = ("Event", "Site", "Date", "Round", "White", "Black", "Result")
_STRENGTH = re.compile(r"[!?]+|\([!?]+\)")
_WIDTH = 79


def exported(judgement: Judgement) -> str:
    replay, header = judgement.replay, judgement.transcript.header
    assert replay is not None
    tags = _tags(judgement, replay)
    names = sorted(
        tags, key=lambda n: _FIRST_TAGS.index(n) if n in _FIRST_TAGS else len(_FIRST_TAGS)
    )
    lines = [tag_line(name, tags[name]) for name in names]
    if replay.rules.book.FORM is Form.MOVE_LIST:
        body = "\n".join(_plain(line).rstrip() for line in header.text[header.body :].splitlines())
        return "\n".join([*lines, "", body.strip("\n")]) + "\n\n"
    words = [_comment(text) for text in header.asides()]
    words += _Writer(replay).words(
        judgement.transcript.movetext().main, replay.rules.first_slot(replay.start)
    )
    return "\n".join([*lines, "", *_wrapped([*words, "*"])]) + "\n\n"


def tag_line(name: str, value: str) -> str:
    return f'[{_tag_name(name)} "{_quoted(value)}"]'


def _tags(judgement: Judgement, replay: Replay) -> dict[str, str]:
    transcript, game = judgement.transcript, replay.rules
    book, tags = game.book, dict(transcript.tags)
    result = transcript.recorded_result() or "*"
    if book.FORM is Form.PDN:
        tags["Result"] = "*" if result in SAYS_NOTHING else result
    if book.game_type is None or not tags.get("Game", "0").strip().isdecimal():
        tags["Game"] = book.id
    tags.pop("GameType", None)
    if judgement.choice is not None and judgement.choice.source is GameSource.OPTION:
        tags.pop("Variant", None)
    tags |= game.tags()
    if book.FORM is Form.PDN and transcript.setup() is not None:
        tags["FEN"] = game.position(replay.start)
    tags.pop("Options", None)
    changed = book.changed_options(tags)
    return tags | ({"Options": options_text(changed)} if changed else {})


class _Writer:
    def __init__(self, replay: Replay) -> None:
        self.game = replay.rules
        self.plies = {ply.offset: ply for ply in (*replay.history, *replay.variation_plies)}
        self.capture_sign = self.game.book.capture_sign

    def words(self, line: Line, slot: int) -> list[str]:
        """`slot` counts plies from 0, which is the opener's first."""
        asides: dict[int, list[tuple[int, str | Line]]] = defaultdict(list)
        for before, offset, text in line.annotations:
            asides[before].append((offset, text))
        for before, offset, fen in line.setups:
            asides[before].append((offset, f'/FEN "{_quoted(fen)}"/'))
        for before, variation in line.variations:
            asides[before].append((variation.offset, variation))
        words: list[str] = []
        index = done = 0
        while True:
            is_interrupted = index == 0
            for _, aside in sorted(
                (a for at in range(done, index + 1) for a in asides[at]), key=_offset
            ):
                if isinstance(aside, Line):
                    words += [
                        "(",
                        *self.words(aside, self._variation_slot(aside, slot, index)),
                        ")",
                    ]
                elif _STRENGTH.fullmatch(aside) and not is_interrupted and words[-1][-1].isdigit():
                    words[-1] += aside
                    continue
                else:
                    words.append(aside if aside.startswith(("$", '/FEN "')) else _comment(aside))
                is_interrupted = True
            if index == len(line.moves):
                return words
            written = line.written(index)
            ply = self.plies.get(written.offset)
            number = f"{slot // 2 + 1}{'...' if slot % 2 else '.'} "
            move = self._move(written, ply)
            words.append(number + move if is_interrupted or slot % 2 == 0 else move)
            done, index, slot = index + 1, index + (ply.width if ply else 1), slot + 1

    def _variation_slot(self, variation: Line, slot: int, index: int) -> int:
        if variation.numbered >= 0 and variation.slot == slot:
            return slot  # It goes on from the move before it.
        return slot - (index > 0)

    def _move(self, written: Written, ply: Ply | None) -> str:
        if ply is not None:
            is_short = len(ply.move.squares) == 2
            written = shortest_form(self.game, ply.before, ply.exact) if is_short else ply.exact
        return str(written).replace("x", self.capture_sign)


def _offset(aside: tuple[int, str | Line]) -> int:
    return aside[0]


def _plain(text: str) -> str:
    return UNSAFE.sub(" ", text)


def _comment(text: str) -> str:
    inner = text[1:-1] if text[0] == "{" and text[-1] == "}" else text.lstrip("%#")
    return "{" + " ".join(_plain(inner).translate(str.maketrans("{}", "()")).split()) + "}"


def _quoted(value: str) -> str:
    return _plain(value).replace("\\", "\\\\").replace('"', '\\"')


def _tag_name(name: str) -> str:
    words = re.findall(r"\w+", name)
    return "".join(word[0].upper() + word[1:] for word in words) or "Tag"


def _wrapped(words: list[str]) -> list[str]:
    lines = [""]
    for word in words:
        # A comment may be broken, unless a line of it could then pass for a tag or a new game.
        is_breakable = word[0] == "{" and not re.search(r' (?:\[[^%]|0?1\.)|"\]', word)
        for part in (
            textwrap.wrap(word, _WIDTH, break_long_words=False, break_on_hyphens=False)
            if is_breakable
            else [word]
        ):
            if lines[-1].endswith("(") or part == ")" or not lines[-1]:
                lines[-1] += part
            elif len(lines[-1]) + len(part) < _WIDTH:
                lines[-1] += f" {part}"
            else:
                lines.append(part)
    return lines
