"""Workers on this machine.

Each has a pipe of its own, so its death shows as the end of that pipe. The executors of the
standard library and of loky share one pipe among their workers, and wait for ever if one is
killed halfway through sending a result.
"""

import os
import signal
import threading
import traceback
from concurrent.futures import Future, ThreadPoolExecutor
from multiprocessing import get_context, parent_process
from multiprocessing.process import BaseProcess
from queue import SimpleQueue
from typing import Any

from referee.batch.chunks import Chunk
from referee.batch.tasks import Batch, Job, Packed, pack, work_on_packed
from referee.batch.workers import WorkerDied, collect_less_often


class Processes:
    """A thread for each worker sends it a chunk and waits for the answer."""

    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._start()

    def _start(self) -> None:
        # Not fork: this process has an open database, and perhaps threads.
        context = get_context("spawn")
        self._threads = ThreadPoolExecutor(self._jobs)
        self._workers: list[BaseProcess] = []
        self._idle: SimpleQueue[Any] = SimpleQueue()
        for _ in range(self._jobs):
            ours, theirs = context.Pipe()
            worker = context.Process(target=_serve, args=(theirs,), daemon=True)
            worker.start()
            theirs.close()
            self._workers.append(worker)
            self._idle.put(ours)

    def capacity(self) -> int:
        # Enough to keep the workers busy while the log commits a batch.
        return min(2 * self._jobs + 12, 64 + self._jobs)

    def submit(self, job: Job[Any], chunk: Chunk) -> Future[Batch[Any]]:
        return self._threads.submit(self._ask, job, pack(chunk))

    def result(self, future: Future[Batch[Any]]) -> Batch[Any]:
        while True:
            try:
                return future.result(timeout=1)
            except TimeoutError:
                continue  # On Windows, Ctrl-C does not end a wait that has no limit.

    def restart(self) -> None:
        self.close()
        self._start()

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.kill()  # It may be minutes into a proof that nobody now wants.
        for worker in self._workers:
            worker.join()
        self._threads.shutdown()
        while not self._idle.empty():
            self._idle.get().close()

    def _ask(self, job: Job[Any], packed: Packed) -> Batch[Any]:
        pipe = self._idle.get()
        try:
            pipe.send((job, packed))
            answer: Batch[Any] | Exception = pipe.recv()
        except (EOFError, OSError):
            raise WorkerDied from None
        finally:
            self._idle.put(pipe)
        if isinstance(answer, Exception):
            raise answer
        return answer


def _serve(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_less_often()
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    try:
        while True:
            pipe.send(_answer(*pipe.recv()))
    except (EOFError, OSError):
        return  # The run is over.


def _answer(job: Job[Any], packed: Packed) -> Batch[Any] | Exception:
    try:
        return work_on_packed(job, packed)
    except Exception as error:
        error.add_note(traceback.format_exc())
        return error


def _leave_with_parent() -> None:
    parent = parent_process()
    if parent is not None:
        parent.join()
        os._exit(1)
