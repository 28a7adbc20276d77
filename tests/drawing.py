"""Reads a view as the page does, and an engine's position as a person would."""

import re

from helpers import judged

from referee.report.html.views import game_view


def view_of(text, **options):
    judgement = judged(text, **{"prove": "none"} | options)
    return game_view(judgement.verdict(), judgement.record, judgement)


def drawn_positions(line):
    """The pieces of each frame, as tuples of all five fields."""
    pieces, positions = set(), []
    for frame in line["frames"]:
        removed, added = (
            {(*piece, "", "", "")[:5] for piece in frame.get(change, ())}
            for change in ("remove", "add")
        )
        assert removed <= pieces
        pieces = pieces - removed | added
        positions.append(pieces)
    return positions


def placed(rules, state):
    """Each (player, place) in the engine's own words for a position. A king's place has a K."""
    text = rules.placement(state).split(";")[0]
    if not rules.book.move_list:
        sides = re.search(r":W([^:]*):B([^:]*)", text).groups()
        return sorted((at, s) for at, side in enumerate(sides) for s in side.split(",") if s)
    groups = [group.split(" ", 1) for group in text.split(", ")]
    return sorted(
        (rules.players.index(name), place)
        for name, *rest in groups
        for place in re.findall(r"\w+(?: \(lap \d+\))?", "".join(rest))
        if place != "in"
    )


def read_off(board, pieces):
    """Each (player, place) as it is read from the picture, in the same words."""
    keys = [square[0] for square in board["squares"]]
    found = []
    for key, owner, figure, text, badge in pieces:
        at = keys.index(key)
        label = board["labels"][owner][at] if "labels" in board else board["squares"][at][3]
        if key in ("pot", "stake") or key.startswith("stable"):
            continue
        if "labels" in board:
            assert badge == label
        elif badge and not badge.startswith("1/"):
            label += f" (lap {badge.split('/')[0]})"
        found.append((owner, text or (f"K{label}" if figure == "king" else label)))
    return sorted(found)
