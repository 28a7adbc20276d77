"""A game as PDN text that can be edited, whatever it was read from."""

from referee.notation.lexicon import MOVE, with_digit_three
from referee.notation.quoting import tag_line
from referee.notation.transcript import Transcript
from referee.notation.written import Line


def editable_text(transcript: Transcript) -> str:
    """The game's own text, with JSON as tags and moves, and squares in their usual numbers."""
    header = transcript.header
    text = header.text
    if header.failure is not None:
        return transcript.record.text
    if transcript.parsed is not None:
        text = _respelled(text, transcript.parsed.main, transcript.from_zero is not None)
    if not header.is_json:
        return text
    tags = [tag_line(name, value) for name, value in transcript.tags.items()]
    lines = [line.strip() for line in text[header.body :].splitlines() if line.strip()]
    return "\n".join([*tags, "", *lines]).strip()


def _respelled(text: str, main: Line, is_renumbered: bool) -> str:
    read, lines, moves = with_digit_three(text), [main], []
    for line in lines:
        lines += [variation for _, variation in line.variations]
        moves += [line.written(index) for index in range(len(line.moves))]
    pieces, at = [], 0
    for move in sorted(moves, key=lambda move: move.offset):
        match = MOVE.match(read, move.offset)
        assert match is not None
        pieces += [text[at : move.offset], str(move) if is_renumbered else match[0]]
        at = match.end()
    return "".join([*pieces, text[at:]])
