"""A Dask cluster as a place to run units. A worker whose fibnim differs from this one runs none."""

import pickle
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from typing import Any

from fibnim.errors import InvalidInput, ToolMissing, Undecided
from fibnim.reading import quoted

RESUMING = "run the same command again (with --checkpoint FILE, finished work is kept)"
_CONNECT_SECONDS = 10
_WORKER_SECONDS = 60


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise ToolMissing(
                "a scheduler needs Dask; install fibnim with its extra: pip install '.[dask]'"
            ) from None
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise InvalidInput(
                f"cannot reach a Dask scheduler at {quoted(address)} ({error}); "
                "give the address that `dask scheduler` printed, such as tcp://127.0.0.1:8786"
            ) from None
        self._name = f"the Dask scheduler at {quoted(address)}"
        self._executor = self._client.get_executor(pure=False)
        self._source_digest, self._run_if_same = _portable_functions()
        self._digest = self._source_digest()
        self.width = 1

    def submit(self, unit: Callable[[], Any]) -> Future[Any]:
        from distributed.protocol.pickle import dumps

        work = dumps(unit)
        try:
            future: Future[Any] = self._executor.submit(self._run_if_same, self._digest, work)
        except Exception:
            self.require_workers()
            raise
        return future

    def result(self, future: Future[Any]) -> Any:
        from distributed import KilledWorker
        from distributed.comm import CommClosedError

        try:
            stranger, value = future.result()
        except KilledWorker:
            raise Undecided(
                "one unit's Dask workers kept dying, perhaps for want of memory; see their logs, "
                f"and {RESUMING}"
            ) from None
        except (CancelledError, CommClosedError):
            raise self._gone() from None
        if stranger:
            raise InvalidInput(
                f"the Dask worker at {stranger} has no fibnim, or one whose source differs from "
                "this one's, so its work is refused; install the same fibnim there, and restart it"
            )
        return value

    def require_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=_WORKER_SECONDS)
            self.width = max(self.width, sum(self._client.nthreads().values()))
        except Exception as error:
            # A client that has lost its scheduler fails in many ways.
            if isinstance(error, OSError) or self._client.status != "running":
                raise self._gone() from None
            raise

    def close(self) -> None:
        with suppress(OSError):
            self._client.close(timeout=1)

    def _gone(self) -> Undecided:
        return Undecided(f"{self._name} has no workers, or has gone; start them, and {RESUMING}")


def _portable_functions() -> tuple[Callable[[], str], Callable[[str, bytes], tuple[str, Any]]]:
    """Inner functions travel whole, so a worker's own fibnim has no say in how it is judged."""

    def source_digest() -> str:
        import hashlib
        from importlib.util import find_spec
        from pathlib import Path

        found, summary = find_spec("fibnim"), hashlib.sha256()
        if found is None or found.origin is None:
            return ""
        root = Path(found.origin).parent
        names = (path.relative_to(root).as_posix() for path in root.rglob("*"))
        for name in sorted(names):
            if name.endswith((".py", ".toml")) and not name.startswith("_lean/"):
                content = (root / name).read_bytes().replace(b"\r\n", b"\n")
                summary.update(f"{name} {len(content)}\n".encode() + content)
        return summary.hexdigest()

    def run_if_same(digest: str, work: bytes) -> tuple[str, Any]:
        """The worker's address if it is refused, or else the unit's result."""
        from distributed import get_worker

        worker, now = get_worker(), source_digest()
        # After an upgrade, a running worker still has the old code in memory.
        if now != digest or vars(worker).setdefault("fibnim_digest", now) != digest:
            return worker.address, None
        return "", pickle.loads(work)()

    return source_digest, run_if_same
