"""What PDN 3.0 allows a writer, checked with none of referee's own reader.

The grammar knows only files a-h and the sign `x`. As the standard's table of game types asks,
wider boards and each type's own capture sign are allowed here.
"""

import re

CAPTURE_SIGNS = {"25": ":", "41": ":", "31": "-"}
# The last two are lidraughts' types, which the standard does not list.
TWO_POINT_TYPES = ("20", "27", "96", "98")
NUMBERED, LETTERED = r"[1-9][0-9]?", r"[a-l](?:1[0-2]|[1-9])"
TAG = re.compile(r'\s*\[([A-Z][A-Za-z0-9_]*) "((?:[^"\\\r\n]|\\["\\])*)"\]')
PIECES = rf"[WB](?:K?(?:{NUMBERED}|{LETTERED})(?:,K?(?:{NUMBERED}|{LETTERED}))*)?"
# After the pieces may come the counts that referee and lidraughts add.
FEN = rf"[WB?]:(?::|{PIECES}:{PIECES}(?::[QH]\S+)*)"
TAG_VALUES = {
    "Date": r"(?:\d{4}|\?{4})(?:\.(?:\d\d|\?\?)){2}",
    "GameType": r"\d+(?:,[WB],\d+,\d+,[AN][0-3](?:,[01])?)?",
    "FEN": f"(?:{FEN})?",
}


def require_writing_grammar(text):
    """`text` is one game, with its separator."""
    tags, at = {}, 0
    while tag := TAG.match(text, at):
        assert tag[1] not in tags
        assert re.fullmatch(TAG_VALUES.get(tag[1], "(?s).*"), tag[2]), tag[0]
        tags[tag[1]], at = tag[2], tag.end()
    game_type = tags.get("GameType", "").split(",")
    if game_type[0] and "ResultFormat" not in tags:
        results = "2-0 0-2 1-1" if game_type[0] in TWO_POINT_TYPES else "1-0 0-1 1/2-1/2"
        assert tags.get("Result", "*") in [*results.split(), "0-0", "*"]
    body = text[at:].rstrip()
    assert body.endswith("*"), body[-20:]
    _require_body(body[:-1], game_type)


def _require_body(body, game_type):
    square = f"(?:{NUMBERED}|{LETTERED})"
    if len(game_type) > 4:
        square = LETTERED if game_type[4][0] == "A" else NUMBERED
    # A game with no type, such as Halma, joins the squares of a path with dashes.
    sign = CAPTURE_SIGNS.get(game_type[0], "x" if game_type[0] else "-")
    move = rf"{square}(?:(?:{sign}{square})+|-{square})(?![\w:-])"
    item = re.compile(
        rf"\s*(?:(?:\d+\.(?:\.\.)?\s*)?{move}(?:[!?]+|\([!?]+\))?"
        rf'|\$\d+|/FEN "{FEN}"/|(?P<comment>\{{[^}}]*\}})|(?P<bracket>\((?!\s*\))|\)))'
    )
    at = depth = 0
    while body[at:].strip():
        found = item.match(body, at)
        assert found, body[at : at + 30]
        assert not re.search(r"\[%[^\[\]]*\n[^\[\]]*\]", found["comment"] or "")
        depth += {"(": 1, ")": -1, None: 0}[found["bracket"]]
        assert depth >= 0
        at = found.end()
    assert depth == 0
