"""`match`: games between two Hub engines, each judged, logged and written as it ends."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from datetime import date
from pathlib import Path

from attrs import evolve

from referee.games.protocol import AnyRules
from referee.games.registry import blank_interpretation
from referee.judging.settings import GameName, make_settings, named_book
from referee.log.live import LiveLog
from referee.matches.conditions import read_conditions
from referee.matches.engine import Engine
from referee.matches.hub import SQUARES, choose_variant
from referee.matches.openings import Opening, read_openings
from referee.matches.runner import MatchRunner
from referee.model.errors import LogError, RefereeError
from referee.model.inputs import noting_inputs
from referee.model.kinds import Form
from referee.model.limits import ENGINE_SECONDS, MATCH_MOVES
from referee.model.match import Match
from referee.notation.files.origin import STDIN, Origin, location_of, printable_path
from referee.notation.files.sources import Inputs
from referee.report.output import output_to, protect_inputs

PathLike = str | os.PathLike[str]
Command = str | Sequence[str]


@noting_inputs()
def match(
    first: Command,
    second: Command,
    *,
    games: int | None = None,
    time_control: str | None = None,
    depth: int | None = None,
    openings: PathLike | None = None,
    game: GameName = "international",
    options: Mapping[str, str] | None = None,
    variant: str | None = None,
    dir_a: PathLike | None = None,
    dir_b: PathLike | None = None,
    params_a: Mapping[str, object] | None = None,
    params_b: Mapping[str, object] | None = None,
    max_moves: int = MATCH_MOVES,
    timeout: float = ENGINE_SECONDS,
    prove: str = "violations",
    output: PathLike | None = None,
    db: PathLike | None = None,
    progress: Callable[[Match], None] | None = None,
) -> Match:
    """Plays a match between two Hub engines. The arguments are those of `referee match`.

    An engine is a command line, or a list of its words. After each game, `progress` is called with
    the match so far. Nothing is logged unless `db` names a log.

    Raises `RefereeError` for a wrong argument, if an engine cannot be started or lacks the variant,
    and after the last game if the log could not be written.
    """
    if os.name != "posix":
        raise RefereeError("a match needs Linux or macOS; on Windows, run it in WSL")
    if games is not None and games < 1:
        raise RefereeError(f"a match has at least 1 game, not {games}")
    settings = make_settings(game, options, prove)
    rules = _load_hub_rules(game, dict(settings.options))
    settings = settings.under(rules.book)
    pdn_path, log_path = (None if path is None else Path(path) for path in (output, db))
    inputs = Inputs([] if openings is None else [os.fspath(openings)])
    protect_inputs(pdn_path, log_path)
    starts = [Opening()] if openings is None else read_openings(inputs, rules, settings)
    origin = _name_origin(pdn_path)
    runner = MatchRunner(
        first=Engine(first, dir_a, params_a or {}, timeout),
        second=Engine(second, dir_b, params_b or {}, timeout),
        rules=rules,
        variant=choose_variant(rules.book, variant),
        settings=settings,
        conditions=read_conditions(time_control, depth, timeout, max_moves),
        openings=starts,
        rounds=games or 2 * len(starts),
        file=origin.label,
    )
    log_errors: list[LogError] = []
    with (
        output_to(pdn_path or Path(os.devnull), is_data=True, streams=True) as pdn,
        runner.running(),
        closing(LiveLog(log_path, [origin.label], settings, log_errors.append)) as log,
    ):
        names = runner.first.name, runner.second.name
        so_far = Match(game=rules.book.id, engines=names, planned=runner.rounds)
        for played, judgement in runner.games():
            # The log comes first, so that a game is kept even if the file cannot be written.
            log.write([(origin, played.round, [judgement])], played.round == runner.rounds)
            pdn.write(played.pdn)
            so_far = evolve(so_far, games=(*so_far.games, played))
            if progress is not None:
                progress(so_far)
    if log_errors:
        raise log_errors[0]
    return so_far


def _load_hub_rules(game: GameName, options: dict[str, str]) -> AnyRules:
    """The rules in today's edition, unless `options` name another."""
    book = named_book(game, options)
    book = book.with_options(book.find_dated_options(f"{date.today():%Y.%m.%d}") | options)
    if book.FORM is Form.PDN:
        rules, start, *_ = blank_interpretation(book, {})
        names = rules.naming
        is_numbered = names is not None and not names.algebraic and len(names.codes) == SQUARES
        if is_numbered and rules.diagram(start) is not None:
            return rules
    raise RefereeError(f"Hub engines play draughts on {SQUARES} squares, and {book.id} is not that")


def _name_origin(output: Path | None) -> Origin:
    """Where the log is to say that the games are."""
    if output is None or str(output) == STDIN:
        return Origin(STDIN, STDIN)
    location = location_of(str(output))
    return Origin(printable_path(str(output)), location, holder=location)
