"""The library's `Game`, which a program plays one checked move at a time."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from attrs import frozen

from referee.games.protocol import AnyRules
from referee.games.registry import blank_interpretation
from referee.judging.findings import outcome_of
from referee.judging.judge import replay_text
from referee.judging.settings import GameName, make_settings, named_book, plain_options
from referee.judging.submissions import pick_game
from referee.model import limits
from referee.model.errors import RefereeError, Unreadable, UnreadableMove
from referee.model.json_values import JsonValue
from referee.model.kinds import Form, Prove, Status
from referee.model.messages import Message
from referee.model.verdict import Outcome
from referee.notation.files.sources import TextInput
from referee.play.in_play import GameInPlay
from referee.play.texts import PlayedMoves, extract_moves, plain_transcript
from referee.rules.book import RuleBook, date_of, parse_options

MoveInput = str | Sequence[int | str]
_DEFAULT_PLAYERS = "red, blue"
# These speak of a game as it was recorded, and are dropped once its moves have changed.
_ABOUT_THE_END = ("Result", "Termination", "PlyCount")


@frozen
class Preview(JsonValue):
    """What a legal move does: the squares of the pieces that it takes, and the position after it.

    `move` is spelled as in `Game.legal_moves`. `position` is None if hidden facts leave it open.
    """

    move: str
    victims: tuple[str, ...]
    position: str | None


class Game:
    """A game in progress, in any of the games that referee knows.

    `game` is an id or the path of a `.toml` rule book. `position` is a FEN, or the value of a move
    list's Position tag. `players` are the names in playing order, or those of White and Black.
    `tags` are the transcript's, some of which set up a board. Raises `RefereeError` if any of
    them is wrong.
    """

    def __init__(
        self,
        game: GameName,
        position: str | None = None,
        options: Mapping[str, str] | None = None,
        players: Sequence[str] | None = None,
        tags: Mapping[str, str] | None = None,
    ) -> None:
        all_tags = {name: str(value) for name, value in (tags or {}).items()}
        try:
            tagged = parse_options(all_tags["Options"]) if "Options" in all_tags else {}
        except Unreadable as error:
            raise RefereeError(error.message) from None
        asked = tagged | plain_options(options)
        book = named_book(game, asked)
        book = book.with_options(book.find_dated_options(date_of(all_tags)) | asked)
        all_tags |= _player_tags(book, players, all_tags)
        if position is not None:
            all_tags[book.FORM.position_tag] = position
        self._in_play = _start_game(book, all_tags)
        self._recorded_moves: Sequence[str] | None = None

    @classmethod
    def from_text(
        cls,
        text: str | bytes,
        *,
        game: GameName | None = None,
        options: Mapping[str, str] | None = None,
        index: int | None = None,
        ply: int | None = None,
    ) -> "Game":
        """Returns the game after the last move of a transcript, or after its first `ply` plies.

        `index` picks one of several games, counted from 1. Raises `IllegalMove` or
        `AmbiguousMove` as `push` would, and `RefereeError` if the text cannot be read.
        """
        settings = make_settings(game, options, Prove.NONE)
        judgement = pick_game(TextInput(text), index, settings).replayed()
        played = extract_moves(judgement, ply)
        is_whole = judgement.replay is not None and ply in (None, judgement.replay.plies)
        return restore_game(
            played, played.moves if is_whole and judgement.status is Status.LEGAL else ()
        )

    @property
    def id(self) -> str:
        return self._in_play.book.id

    @property
    def options(self) -> dict[str, str]:
        """Every option, with the value in force."""
        return dict(self._in_play.book.chosen)

    @property
    def players(self) -> tuple[str, ...]:
        """The players, as `turn` names them: `white` and `black`, or a move list's names."""
        return self._in_play.rules.players

    @property
    def moves(self) -> list[str]:
        """The moves so far, spelled as in `legal_moves`."""
        return self._in_play.moves.copy()

    @property
    def turn(self) -> str | None:
        """The player to move. It is None after a win, and while several players may be next."""
        state = self._state()
        return None if state is None else self._in_play.rules.turn(state)

    @property
    def position(self) -> str | None:
        """The present position as a FEN or a Position tag, or None if facts are hidden."""
        state = self._state()
        return None if state is None else self._in_play.rules.position(state)

    @property
    def legal_moves(self) -> list[str]:
        """The legal moves, one for each distinct result.

        A capture has its whole path. In a game with dice, the moves of every throw are listed.
        """
        try:
            return self._in_play.legal_moves()
        except Unreadable as error:
            raise RefereeError(error.message) from None

    def legal_moves_for(self, *dice: int) -> list[str]:
        """Returns the legal moves that use this throw, whatever the order of its dice."""
        rules = self._in_play.rules
        wanted = sorted(dice)
        return [
            text for text in self.legal_moves if sorted(rules.throw(rules.parse(text))) == wanted
        ]

    def push(self, move: MoveInput) -> None:
        """Plays a move: a text in any spelling that `check` reads, or squares such as `(19, 23)`.

        Raises `IllegalMove`, `AmbiguousMove` or `UnreadableMove`, and then changes nothing.
        """
        try:
            self._in_play.push(move if isinstance(move, str) else _join_squares(move))
        except Unreadable as error:
            kind = RefereeError if error.rule in ("limit", "solver-timeout") else UnreadableMove
            raise kind(error.message) from None

    def preview(self, move: MoveInput) -> Preview:
        """Returns what a move would do, and leaves the game as it is. Raises as `push` does."""
        from referee.games.scene import scene_of

        self.push(move)
        try:
            position = self.position
        finally:
            spelled = self.pop()
        state = self._state()
        routes = (
            [] if state is None else scene_of(self._in_play.rules).spelled_routes(state, spelled)
        )
        taken = [square for route in routes for square in route.taken]
        victims = sorted(taken, key=lambda square: (len(square), square))  # 9 comes before 10.
        return Preview(spelled, tuple(victims), position)

    def pop(self) -> str:
        """Takes the last move back, and returns it. Raises `RefereeError` if there is none."""
        if not self._in_play.moves:
            raise RefereeError("no move has been played")
        return self._in_play.pop()

    def outcome(self, claim_draw: bool = False) -> Outcome | None:
        """Returns how the game has ended, or None if it has not.

        A win or a deadlock comes first, and then the first automatic draw, even if play went on.

        With `claim_draw`, also a draw that could be claimed in the present position.
        """
        self._state()
        end = self._in_play.ending(claim_draw)
        return None if end is None else outcome_of(end, len(self._in_play.moves))

    def transcript(self) -> str:
        """Returns the game as PDN or as a move list, which `check` calls legal.

        Raises `RefereeError` if the game is too long, or its tags contradict it.
        """
        from referee.report.pdn.game import PdnStyle, write_pdn

        in_play = self._in_play
        if len(in_play.moves) > limits.PLIES:
            raise RefereeError(f"a transcript holds at most {limits.PLIES:,} plies")
        is_as_recorded = self._recorded_moves in (None, tuple(in_play.moves))
        tags = {n: v for n, v in in_play.tags.items() if is_as_recorded or n not in _ABOUT_THE_END}
        if (start := in_play.start()) is not None:
            tags[in_play.book.FORM.position_tag] = start
        outcome = self.outcome()
        if outcome is not None and outcome.ply == len(in_play.moves):
            tags["Result"] = in_play.rules.scoring.token(outcome.winner)
        text = plain_transcript(tags or {"Game": self.id}, in_play.moves)
        judgement = replay_text(text, in_play.book)
        if judgement.status is not Status.LEGAL:
            cause = next(f for f in judgement.findings() if f.severity.is_fault)
            reason = cause.words or cause.message
            raise RefereeError(Message("this game cannot be written down: {reason}", reason=reason))
        return write_pdn(judgement, PdnStyle(captures="written")).rstrip() + "\n"

    def copy(self) -> "Game":
        """Returns an independent game."""
        game = Game.__new__(type(self))
        game._in_play, game._recorded_moves = self._in_play.copy(), self._recorded_moves
        return game

    __copy__ = copy

    def __reduce__(self) -> tuple[Any, ...]:
        in_play = self._in_play
        return restore_game, (
            PlayedMoves(in_play.book, in_play.tags, in_play.moves),
            self._recorded_moves,
        )

    def __repr__(self) -> str:
        return f"<Game {self.id} after {len(self._in_play.moves)} plies>"

    def _state(self) -> Any:
        try:
            return self._in_play.state()
        except Unreadable as error:
            raise RefereeError(error.message) from None


def restore_game(played: PlayedMoves, recorded_moves: Sequence[str] | None) -> Game:
    """Returns the `Game` that these moves lead to.

    `recorded_moves` are the moves that the tags' result is about, if the game is from a transcript.
    """
    game = Game.__new__(Game)
    game._in_play = _start_game(played.book, played.tags)
    game._recorded_moves = None if recorded_moves is None else tuple(recorded_moves)
    game._in_play.restore(played.moves)
    return game


def possible_states(game: Game) -> tuple[AnyRules, list[Any]]:
    """Returns the rules and each state that the game may be in: several while its start is open.

    The one state is None if hidden facts leave it open.
    """
    in_play = game._in_play
    if in_play.rules.has_hidden_facts:
        return in_play.rules, [game._state()]
    return in_play.rules, [state for _, state in in_play.branches[-1]]


def _join_squares(squares: object) -> str:
    """Returns the move along these squares as text. Raises `UnreadableMove` for any other value."""
    if isinstance(squares, tuple | list) and all(str(square).isalnum() for square in squares):
        return "-".join(map(str, squares))
    raise UnreadableMove(f"a move is a text, or squares such as (19, 23), not {squares!r:.40}")


def _start_game(book: RuleBook, tags: Mapping[str, str]) -> GameInPlay:
    """Returns a game at its start. Raises `RefereeError` if the tags cannot be read."""
    try:
        interpretation = blank_interpretation(book, tags)
        rules = interpretation.rules
        if not rules.has_hidden_facts:
            starts = rules.starts(tags.get(book.FORM.position_tag, "").strip() or None)
            return GameInPlay(rules, tags, starts if len(starts) > 1 else [interpretation.start])
        # Z3 loads only when it is needed.
        from referee.play.hidden import HiddenGameInPlay

        in_play = HiddenGameInPlay(rules, tags)
        in_play.state()
        return in_play
    except Unreadable as error:
        raise RefereeError(error.message) from None


def _player_tags(
    book: RuleBook, players: Iterable[str] | None, tags: Mapping[str, str]
) -> dict[str, str]:
    """Returns the tags that name the players. Raises `RefereeError` if the names do not fit."""
    is_list = book.FORM is Form.MOVE_LIST
    if players is None:
        return {"Players": tags.get("Players", _DEFAULT_PLAYERS)} if is_list else {}
    if isinstance(players, str):
        raise RefereeError(f"players is a list of names, not the one text {players!r}")
    names = list(players)
    if is_list:
        for name in names:
            if not name.strip() or set(name) & set(",;{}\r\n"):
                raise RefereeError(f"{name!r} cannot be a player's name in a move list")
        return {"Players": ", ".join(names) + ("," if len(names) == 1 else "")}
    if len(names) != 2:
        raise RefereeError(f"{book.id} is for 2 players, White and then Black, not {len(names)}")
    return {"White": names[0], "Black": names[1]}
