"""Reads a pipe without waiting for more than has come."""

import os
import threading
import time
from queue import Empty, Queue
from typing import IO

_PIECE = 1 << 16
_PIECES_AHEAD = 64
# A writer that is slower than this is not waited for.
_WAIT_SECONDS = 0.3


class Arriving:
    """A thread does the reading, because Windows cannot wait on a pipe for a limited time.

    `is_idle` says that the last read was short because the writer had nothing more yet.
    """

    def __init__(self, raw: IO[bytes]) -> None:
        self.is_idle = False
        self._pieces: Queue[bytes | OSError] = Queue(_PIECES_AHEAD)
        self._pieces.put(getattr(raw, "read1", raw.read)(_PIECE))
        self._is_over = False
        # A thread that waits in the file object would hold its lock while Python exits.
        threading.Thread(target=self._take, args=(os.dup(raw.fileno()),), daemon=True).start()

    def read(self, size: int) -> bytes:
        """About `size` bytes, or fewer if they are slow to come. It waits for at least one."""
        pieces: list[bytes] = []
        deadline, self.is_idle = None, False
        while size > 0 and not self._is_over:
            try:
                wait = _WAIT_SECONDS if deadline is None else max(0, deadline - time.monotonic())
                piece = self._pieces.get(timeout=wait)
            except Empty:
                if deadline is None:
                    continue
                self.is_idle = True
                break
            if isinstance(piece, OSError):
                raise piece
            deadline = deadline or time.monotonic() + _WAIT_SECONDS
            pieces.append(piece)
            size -= len(piece)
            self._is_over = not piece
        return b"".join(pieces)

    def _take(self, descriptor: int) -> None:
        try:
            while piece := os.read(descriptor, _PIECE):
                self._pieces.put(piece)
            self._pieces.put(b"")
        except OSError as error:
            self._pieces.put(error)
        finally:
            os.close(descriptor)
