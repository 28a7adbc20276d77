"""One use of the dice in dada, stated by distances to the other horses. The engine walks."""

from collections.abc import Mapping, Sequence

from attrs import frozen

from referee.proof.smt import (
    BOOL,
    INT,
    Theory,
    all_of,
    among,
    any_of,
    equal,
    first_of,
    if_,
    implies,
    not_,
)


@frozen
class Board:
    options: Mapping[str, str]
    horses: int
    last: int

    def target(self, herd: Sequence[str]) -> str:
        """Where the herd's next horse must end."""
        squares = range(self.last, self.last - self.horses, -1)
        return first_of(((not_(among(str(s), herd)), s) for s in squares), self.last - self.horses)


@frozen
class Use:
    """What each rule asks of it, the mover's horses after it, and where any other is bumped."""

    claims: Mapping[str, str]
    own: Sequence[str]
    rests: Sequence[str]


def entry(own: Sequence[str]) -> Use:
    """The herd is in falling order, so any horse in the stable is the last."""
    claims = {"double-six-required": "is-double-six", "illegal-move": "can-enter"}
    return Use(claims, [*own[:-1], "1"], ["1"])


def horse_moves(
    t: Theory,
    board: Board,
    name: str,
    legs: Sequence[tuple[str, str | None]],
    swapped: str,
    own: Sequence[str],
    others: Sequence[str],
) -> Use:
    """One horse moves by the sum, or two by a die each. A leg with no end stops where it must."""
    split = [if_(swapped, "die2", "die1"), if_(swapped, "die1", "die2")]
    shares = ["(+ die1 die2)"] if len(legs) == 1 else split
    has_horse: list[str] = []
    is_played = ["true"]
    names = [f"{name}leg{number + 1}" for number in range(len(legs))]
    for leg, (start, end), pips in zip(names, legs, shares, strict=True):
        _leg(t, board, leg, start, end, pips, own, others)
        is_another = not_(equal(start, f"{names[0]}.rest")) if has_horse else "true"
        has_horse.append(implies(is_played[-1], f"{leg}.has-horse"))
        played = all_of(is_played[-1], f"{leg}.in-play", is_another)
        is_played.append(t.define(f"{leg}.is-played", BOOL, played))
        own = [
            t.define(
                f"{leg}.own{n}", INT, if_(equal(horse, start), f"{leg}.rest", _bumped(horse, leg))
            )
            for n, horse in enumerate(own)
        ]
        others = [t.define(f"{leg}.other{n}", INT, _bumped(h, leg)) for n, h in enumerate(others)]

    def of_each(claim: str) -> str:
        pairs = zip(names, is_played[1:], strict=True)
        return all_of(*(implies(played, f"{leg}.{claim}") for leg, played in pairs))

    is_tied = "has-entered" if board.options["after-entry"] == "same-horse" else "false"
    is_entrant = equal(legs[0][0], 1) if len(legs) == 1 else "false"
    must_enter = (
        "(and is-double-six can-enter)" if board.options["entering"] == "required" else "false"
    )
    claims = {
        "no-piece": all_of(*has_horse),
        "no-overtaking": of_each("keeps-behind"),
        "wrong-square": of_each("rests-right"),
        "illegal-move": all_of(
            is_played[-1], implies(is_tied, is_entrant), not_(must_enter), of_each("changes")
        ),
    }
    heeds = {rule: t.define(f"{name}heeds.{rule}", BOOL, claim) for rule, claim in claims.items()}
    return Use(heeds, own, [f"{leg}.rest" for leg in names])


def _bumped(horse: str, leg: str) -> str:
    return if_(equal(horse, f"{leg}.rest"), 0, horse)


def _leg(
    t: Theory,
    board: Board,
    leg: str,
    start: str,
    end: str | None,
    pips: str,
    own: Sequence[str],
    others: Sequence[str],
) -> None:
    target = t.result(f"{leg}.target", INT, board.target(own))
    pips = t.result(f"{leg}.pips", INT, pips)
    t.define(f"{leg}.has-horse", BOOL, all_of(f"(> {start} 0)", among(start, own)))
    t.define(f"{leg}.in-play", BOOL, all_of(f"{leg}.has-horse", f"(< {start} {target})"))
    t.define(f"{leg}.back-to", INT, f"(- (* 2 {target}) {start} s)", "(s Int)")

    # How many pips away each other horse is: ahead, or behind by way of the target.
    nearest = wall = f"({leg}.back-to 0)"
    for number, horse in enumerate([*own, *others]):
        away = if_(f"(> {horse} {start})", f"(- {horse} {start})", f"({leg}.back-to {horse})")
        counts = if_(
            equal(horse, 0), "false", all_of(f"(<= {horse} {target})", not_(equal(horse, start)))
        )
        is_nearer = if_(counts, f"(< {away} {nearest})", "false")
        nearest = t.result(f"{leg}.nearest{number}", INT, if_(is_nearer, away, nearest))
    t.define(f"{leg}.at", INT, f"(- {target} (abs (- {target} {start} n)))", "(n Int)")
    blocker = f"({leg}.at {nearest})"
    is_horse = f"(< {nearest} {wall})"
    may_bump = "true" if board.options["own-horse"] == "bumped" else not_(among(blocker, own))
    arrives = any_of(f"(< {pips} {nearest})", all_of(equal(pips, nearest), is_horse, may_bump))
    rest = t.result(f"{leg}.rest", INT, f"({leg}.at {if_(arrives, pips, f'(- {nearest} 1)')})")

    if end is None:
        end = rest
    on_the_way_back = f"(and (< {nearest} ({leg}.back-to {end})) (<= ({leg}.back-to {end}) {pips}))"
    is_beyond = any_of(
        f"(< {start} {blocker} {end})", all_of(on_the_way_back, f"(<= {end} {target})")
    )
    overtakes = all_of(is_horse, f"(< {nearest} {pips})", not_(equal(end, rest)), is_beyond)
    t.define(f"{leg}.keeps-behind", BOOL, not_(overtakes))
    t.define(f"{leg}.rests-right", BOOL, equal(end, rest))
    t.define(f"{leg}.changes", BOOL, not_(equal(start, rest)))
