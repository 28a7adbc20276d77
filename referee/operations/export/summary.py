"""What an export did: the counts that the library returns and the commands print."""

from attrs import field, frozen

from referee.judging.judgement import Tally
from referee.model.messages import Plural, game_count
from referee.operations.export.request import ExportRequest


@frozen(kw_only=True)
class Export:
    """The outcome of an export. Each game is `written`, `dropped`, `rejected` or `not_selected`.

    Some of the written games are also `repaired`, `ruled` on, `warned` about, or `disputed` by a
    copy that is written too. `warnings` has the lines that the command prints about them. `text`
    is the PDN, if the library was given no file for it.
    """

    written: int = 0
    dropped: int = 0
    rejected: int = 0
    not_selected: int = 0
    repaired: int = 0
    ruled: int = 0
    warned: int = 0
    disputed: int = 0
    warnings: tuple[str, ...]
    text: str = field(repr=False)
    # Internal: how many of the rejected games are legal, and what the exit code is made from.
    doubtful: int = field(default=0, repr=False)
    event_files: int = field(default=0, repr=False)
    tally: Tally = field(eq=False, repr=False)


def summarise_export(done: Export, request: ExportRequest) -> str:
    """Returns the last line of `export` and `log export`, which says where every game went."""
    first = f"exported {game_count(done.written)}"
    if request.by_event is not None:
        files = Plural("{count} file", "{count} files", done.event_files)
        first += f" to {files} in {request.by_event}"
    among = (
        (done.repaired, "repaired"),
        (done.ruled, "with a ruling"),
        (done.warned, "with a warning"),
    )
    parts = [first, *(f"{count:,} {what}" for count, what in among if count)]
    if request.unique:
        copies = Plural("{count} copy", "{count} copies", done.dropped)
        parts.append(f"{copies} dropped" + (f" (in {request.dropped})" if request.dropped else ""))
    if done.disputed:
        parts.append(f"{done.disputed:,} kept beside a copy that disagrees")
    if done.not_selected:
        parts.append(f"{done.not_selected:,} not selected")
    if done.rejected:
        kinds = (done.rejected - done.doubtful, "not legal"), (done.doubtful, "doubtful")
        games = " and ".join(f"{count:,} {kind}" for count, kind in kinds if count)
        are, were, them = ("is", "was", "it") if done.rejected == 1 else ("are", "were", "them")
        if request.rejects:
            parts.append(f"{games} {are} in {request.rejects}")
        else:
            parts.append(f"{games} {were} left out (--rejects FILE keeps {them})")
    return "; ".join(parts)
