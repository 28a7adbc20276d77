"""Runs chunks on a Dask cluster. Workers get the text itself, so they need no shared disk."""

from typing import Any

from referee.batch.chunks import Chunk
from referee.batch.tasks import Batch, Job, Packed, pack_chunk, work_on_packed
from referee.batch.worker_process import WorkerDied
from referee.model.errors import RefereeError
from referee.version import VERSION

_CONNECT_SECONDS = 15
_WORKER_SECONDS = 120
_SPARE_CHUNKS = 4


class Cluster:
    """A `Pool` of Dask workers. Raises `RefereeError` if the scheduler cannot be reached."""

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            message = "--cluster needs Dask: install referee with its `cluster` extra"
            raise RefereeError(message) from None
        scheme, _, place = address.rpartition("://")
        if scheme not in ("", "tcp", "tls") or not place.rpartition(":")[2].isdecimal():
            raise RefereeError(f"--cluster takes an address like tcp://HOST:8786, not {address!r}")
        dask: Any = distributed
        self._killed: type[Exception] = dask.KilledWorker
        self._address = address
        self._futures: set[Any] = set()
        try:
            self._client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise RefereeError(f"cannot reach the Dask scheduler at {address}: {error}") from None

    def capacity(self) -> int:
        try:
            return _SPARE_CHUNKS + 2 * int(sum(self._client.nthreads().values()))
        except Exception as error:  # Dask raises many kinds for a lost scheduler.
            raise self._make_failure_error(error) from None

    def submit(self, job: Job[Any], chunk: Chunk) -> Any:
        try:
            future = self._client.submit(
                _work_remotely, VERSION, job, _Opaque(pack_chunk(chunk)), pure=False
            )
        except Exception as error:
            raise self._make_failure_error(error) from None
        self._futures.add(future)
        return future

    def result(self, future: Any) -> Batch[Any]:
        while True:
            try:
                batch: Batch[Any] = future.result(timeout=_WORKER_SECONDS)
            except TimeoutError:
                if self.capacity() == _SPARE_CHUNKS:
                    raise RefereeError(f"the cluster at {self._address} has no workers") from None
            except self._killed:
                raise WorkerDied from None
            except RefereeError:
                raise
            except Exception as error:
                raise self._make_failure_error(error) from None
            else:
                self._futures.discard(future)
                return batch

    def _make_failure_error(self, error: Exception) -> RefereeError:
        return RefereeError(f"the cluster at {self._address} failed: {error!r}")

    def restart(self) -> None:
        self._client.cancel(list(self._futures))
        self._futures.clear()

    def close(self) -> None:
        self._client.close()


class _Opaque:
    """A wrapper that hides a chunk from Dask, which searches arguments for other tasks' names."""

    def __init__(self, packed: Packed) -> None:
        self.packed = packed


def _work_remotely(version: str, job: Job[Any], chunk: _Opaque) -> Batch[Any]:
    """Works on a chunk in a Dask worker, after checking that it has the same referee."""
    if version != VERSION:
        raise RefereeError(f"a worker has referee {VERSION}, but this run is by {version}")
    return work_on_packed(job, chunk.packed)
