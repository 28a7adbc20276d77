"""One Hub engine in a match: starting it, asking it for a move, and stopping it."""

import os
import shlex
from collections.abc import Iterator, Mapping, Sequence

from referee.matches.hub import parse_line, quote_for_record, write_value
from referee.matches.process import MOST_BYTES, Died, EngineFault, Flooded, Overdue, Process
from referee.model.errors import RefereeError
from referee.model.messages import Message, Words, or_list

_GREETING_SECONDS = 10.0
_LONGEST_NAME = 60


class Rejected(Exception):
    """The engine answered a request with `error`. The exception's text is the engine's message."""


class Engine:
    """One player of a match. `timeout` is how many seconds it may take where no clock runs.

    It runs in `folder`, and its `params` are set each time that it is started. Raises
    `RefereeError` for a wrong command line or folder.
    """

    def __init__(
        self,
        command: str | Sequence[str],
        folder: str | os.PathLike[str] | None,
        params: Mapping[str, object],
        timeout: float,
    ) -> None:
        try:
            self.words = shlex.split(command) if isinstance(command, str) else [*map(str, command)]
        except ValueError as error:
            raise RefereeError(f"cannot read the engine's command {command!r}: {error}") from None
        if not self.words:
            raise RefereeError("an engine's command is empty")
        self.command = shlex.join(self.words)
        self._folder = None if folder is None else os.fspath(folder)
        if self._folder is not None and not os.path.isdir(self._folder):
            raise RefereeError(f"there is no folder {self._folder!r} for {self.command!r}")
        self.name = ""
        self.timeout = timeout
        self._params = {name: _param_text(value) for name, value in params.items()}
        self._process: Process | None = None
        self._answers_ping: bool | None = None

    @property
    def process(self) -> Process:
        assert self._process is not None
        return self._process

    def start(self, variant: str) -> None:
        """Starts the engine, unless it runs. Raises `RefereeError` if it cannot play `variant`."""
        if self._process is not None:
            return
        try:
            self._process = Process(self.words, self._folder)
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", error)
            where = "" if self._folder is None else f" in {self._folder!r}"
            raise RefereeError(
                f"cannot start the engine {self.command!r}{where}: {reason}"
            ) from None
        request, seconds = "hub", min(self.timeout, _GREETING_SECONDS)
        try:
            settings = self._write_settings(variant, self._greet(seconds))
            request, seconds = "init", self.timeout
            self.process.send(*settings, "init")
            self._wait_for("ready", seconds)
            request = "ping"
            if self._answers_ping is None:
                self._answers_ping = self._try_ping()
        except Rejected as error:
            raise RefereeError(f"the engine {self.command!r} reports an error: {error}") from None
        except EngineFault as fault:
            problem = f"asked `{request}`, {self.describe_fault(fault, seconds)}"
            said = "".join(f"; its last line was: {line}" for line in self.last_lines()[-1:])
            raise RefereeError(
                f"the engine {self.command!r} does not start as a Hub engine: {problem}{said}"
            ) from None

    def new_game(self) -> None:
        """Announces a new game, and waits until the engine is ready, before any clock runs.

        Raises `EngineFault` or `Rejected`.
        """
        if self._answers_ping:
            self.process.send("new-game", "ping")
            self._wait_for("pong", self.timeout)
        else:
            self.process.send("new-game")

    def search(self, position: str, level: str, seconds: float) -> str:
        """Asks for a move, given the arguments of `pos` and `level`.

        Returns the move as the engine wrote it, which may be empty. Raises `EngineFault` or
        `Rejected`.
        """
        self.process.send(f"pos {position}", f"level {level}", "go think")
        return self._wait_for("done", seconds).get("move", "")

    def describe_fault(self, fault: EngineFault, seconds: float) -> Words:
        """Says how the engine failed, when it had so many `seconds` to answer."""
        if isinstance(fault, Overdue):
            return Message("it gave no answer in {seconds:g} s", seconds=seconds)
        if isinstance(fault, Flooded):
            return Message("it wrote over {size} MB with no answer", size=MOST_BYTES // 1_000_000)
        assert isinstance(fault, Died)
        code = self.process.wait()
        if code is None:
            return Message("it closed its output")
        if code < 0:
            return Message("it was killed by signal {number}", number=-code)
        return Message("it stopped with exit code {code}", code=code)

    def last_lines(self) -> tuple[str, ...]:
        """Returns the last lines that the engine wrote, made safe for a PDN comment."""
        return tuple(map(quote_for_record, self.process.last_lines()))

    def quit(self) -> None:
        """Asks the engine to end, so that it can save its files. `kill` must still follow."""
        if self._process is not None:
            self._process.send("quit")
            self._process.wait()

    def kill(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process = None

    def _greet(self, seconds: float) -> dict[str, dict[str, str]]:
        """Learns the engine's name. Returns its parameters, by name."""
        self.process.send("hub")
        name, offered = "", {}
        for command, arguments in self._read_lines(seconds):
            if command == "wait":
                break
            if command == "id" and "name" in arguments:
                name = f"{arguments['name']} {arguments.get('version', '')}"
            elif command == "param" and "name" in arguments:
                offered[arguments["name"]] = arguments
        is_usable = any(character.isalnum() for character in name)
        self.name = self.name or quote_for_record(
            name if is_usable else self.command, _LONGEST_NAME
        )
        return offered

    def _write_settings(self, variant: str, offered: Mapping[str, Mapping[str, str]]) -> list[str]:
        """Returns the `set-param` lines for the variant and the parameters.

        Raises `RefereeError` for one that the engine does not offer, since the engine would ignore
        it in silence.
        """
        params = dict(self._params)
        if "variant" in params:
            raise RefereeError("an engine's variant is set by --variant, not as a parameter")
        variants = ["normal"]
        if "variant" in offered:
            variants = offered["variant"].get("values", variant).split()
            params = {"variant": variant} | params
        if variant not in variants:
            raise RefereeError(
                f"the engine {self.command!r} does not play {variant}: its variants are "
                f"{quote_for_record(', '.join(variants))}, and --variant can name one of them"
            )
        for name, value in params.items():
            if name not in offered:
                raise RefereeError(
                    f"the engine {self.command!r} has no parameter {name!r}; "
                    f"it has {or_list(map(quote_for_record, offered))}"
                )
            if set(value) & set('"\r\n'):
                raise RefereeError(f"a parameter cannot hold a quote or a line break: {value!r}")
        return [
            f"set-param name={write_value(n)} value={write_value(v)}" for n, v in params.items()
        ]

    def _try_ping(self) -> bool:
        """Returns whether the engine knows `ping`. It is idle, so it has no reason to be slow."""
        self.process.send("ping")
        try:
            self._wait_for("pong", min(self.timeout, _GREETING_SECONDS))
        except (Overdue, Rejected):
            return False
        return True

    def _wait_for(self, wanted: str, seconds: float) -> dict[str, str]:
        """Returns the arguments of the next `wanted` command. An `error` raises `Rejected`."""
        lines = self._read_lines(seconds)
        command, arguments = next(line for line in lines if line[0] in (wanted, "error"))
        if command == "error":
            raise Rejected(quote_for_record(arguments.get("message") or " ".join(arguments)))
        return arguments

    def _read_lines(self, seconds: float) -> Iterator[tuple[str, dict[str, str]]]:
        """Yields each command with its arguments, and raises `Overdue` after so many seconds."""
        while True:
            yield parse_line(self.process.read_line(seconds))


def _param_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
