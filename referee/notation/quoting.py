"""Users' text as tags and comments, written so that the reader gives the same text back."""

import re
from typing import Final, Literal

from referee.model.messages import Words, shown
from referee.notation.lexicon import COLOUR_CODE

# What could steer a terminal or reorder text. Tabs, form feeds and line separators only part words.
_UNSAFE: Final = re.compile(
    rf"{COLOUR_CODE}|[\x00-\x08\n\r\x0e-\x1b\x7f-\x84\x86-\x9f\u061c\u200e\u200f\u202a-\u202e"
    r"\u2066-\u2069\ud800-\udfff]"
)
_STARTS_ENTITY: Final = re.compile(r"&(?=#?\w{1,8};)")


def harmless(line: str) -> str:
    """One line, with a blank for each control character."""
    return line if line.isprintable() else _UNSAFE.sub(" ", line)


def tag_line(name: str, value: str) -> str:
    value = harmless(value).replace("\\", "\\\\").replace('"', '\\"')
    if "&" in value:
        value = _STARTS_ENTITY.sub("&amp;", value)
    return f'[{name} "{value}"]'


def comment(words: str) -> str:
    """The words in braces, on one line. Comments do not nest, so their own braces turn round."""
    return "{" + " ".join(harmless(words).replace("{", "(").replace("}", ")").split()) + "}"


def own_remark(label: Literal["repair", "referee"], words: Words) -> str:
    """A comment on what referee has changed, or cannot know. Its label is never translated."""
    return comment(f"{label}: {shown(words)}")


def is_own_remark(text: str) -> bool:
    return text.startswith(("{repair: ", "{referee: "))
