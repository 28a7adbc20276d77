"""Runs chunks in worker processes on this machine. A small run starts sooner without them."""

from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from queue import SimpleQueue
from typing import Any

from referee.batch.chunks import Chunk
from referee.batch.tasks import Batch, Job, Packed, pack_chunk, work_on_packed
from referee.batch.worker_process import WorkerProcess


class Processes:
    """A `Pool` of local processes. A thread for each sends it a chunk and awaits the answer."""

    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._start()

    def _start(self) -> None:
        self._threads = ThreadPoolExecutor(self._jobs)
        self._workers = [WorkerProcess() for _ in range(self._jobs)]
        self._idle: SimpleQueue[WorkerProcess] = SimpleQueue()
        for worker in self._workers:
            self._idle.put(worker)

    def capacity(self) -> int:
        # This is enough to keep the workers busy while the log commits a batch.
        return min(2 * self._jobs + 12, 64 + self._jobs)

    def submit(self, job: Job[Any], chunk: Chunk) -> Future[Batch[Any]]:
        return self._threads.submit(self._call_idle_worker, job, pack_chunk(chunk))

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
        self._threads.shutdown()
        for worker in self._workers:
            worker.close()

    def _call_idle_worker(self, job: Job[Any], packed: Packed) -> Batch[Any]:
        worker = self._idle.get()
        try:
            return worker.call(partial(work_on_packed, job, packed))
        finally:
            self._idle.put(worker)
