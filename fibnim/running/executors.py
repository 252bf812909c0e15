"""Running independent units of work: in this process, on local cores, or on a Dask cluster.

A unit is a picklable function of no arguments.
"""

import gc
import os
import re
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from typing import Self, TypeVar

from fibnim.errors import Undecided
from fibnim.import_path import safe_import_path
from fibnim.progress import Progress, silent
from fibnim.running.cluster import RESUMING, Cluster

T = TypeVar("T")
Tag = TypeVar("Tag")

_START_SECONDS = 1.0


@dataclass(frozen=True)
class Workers:
    """`jobs` local processes (None for one a core), or the Dask scheduler at an address."""

    jobs: int | None = None
    scheduler: str | None = None


class Pool:
    """Workers that start when first needed, and are stopped at once when the block is left."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._place: Cluster | _Cores | None = None
        self._made = time.perf_counter()

    def __enter__(self) -> Self:
        if self._workers.scheduler is not None:
            self._place = Cluster(self._workers.scheduler)
            try:
                self._place.require_workers()
            except BaseException:
                self._place.close()
                raise
        return self

    def __exit__(self, *_: object) -> None:
        if self._place is not None:
            self._place.close()

    def run(
        self, units: Iterable[tuple[Tag, Callable[[], T]] | None], *, count: int
    ) -> Iterator[tuple[Tag, T]]:
        """Yield each unit's tag and result as it ends. There are at most `count` units.

        `units` is read only a little ahead, so it may leave out work that a result made needless.
        It gives None when it has nothing to start until a running unit ends.
        """
        source = iter(units)
        while self._place is None:
            if count > 1 and self._are_cores_worthwhile():
                self._place, count = _local_cores(self._workers.jobs), 1
            elif (following := next(filter(None, source), None)) is None:
                return
            else:
                yield following[0], following[1]()
        place = self._place
        running: dict[Future[T], Tag] = {}
        while True:
            for tag, unit in islice(
                iter(lambda: next(source, None), None), 2 * place.width - len(running)
            ):
                running[place.submit(unit)] = tag
            if not running:
                return
            ended, _ = wait(running, timeout=1, return_when=FIRST_COMPLETED)
            if not ended:
                place.require_workers()
            for future in ended:
                yield running.pop(future), place.result(future)

    def _are_cores_worthwhile(self) -> bool:
        """Unless they were asked for, workers wait until the work has outlasted their start."""
        if self._workers.jobs is None:
            return time.perf_counter() - self._made > _START_SECONDS
        return self._workers.jobs > 1


class _Cores:
    def __init__(self, width: int) -> None:
        from multiprocessing import resource_tracker

        from loky import ProcessPoolExecutor

        self.width = width
        # Unlike the standard pool, loky needs no `__main__` guard in the caller's script.
        with _current_folder_hidden():
            if os.name == "posix":
                # If it started with the first worker, it would let Ctrl-C through to them all.
                resource_tracker.ensure_running()
            self._pool = ProcessPoolExecutor(
                width,
                initializer=_become_worker,
                initargs=(os.getpid(), gc.get_threshold()),
                # Workers keep their tables and compiled code; loky would call that a leak.
                env={"OPENBLAS_NUM_THREADS": "1", "LOKY_MAX_MEMORY_LEAK_SIZE": "1e18"},
            )

    def submit(self, unit: Callable[[], T]) -> Future[T]:
        with _interrupts_held(), _current_folder_hidden(), _losses_explained():
            future: Future[T] = self._pool.submit(unit)
        return future

    def result(self, future: Future[T]) -> T:
        with _losses_explained():
            return future.result()

    def require_workers(self) -> None:
        """A lost process fails its future, so there is nothing to ask."""

    def close(self) -> None:
        self._pool.shutdown(kill_workers=True)


def _local_cores(jobs: int | None) -> _Cores | None:
    import loky

    cores = loky.cpu_count()
    width = min(jobs or cores, max(cores, 4))
    try:
        return _Cores(width) if width > 1 else None
    except (OSError, NotImplementedError):
        # Some containers have no shared memory for a pool's locks. One process gives the same.
        return None


@contextmanager
def _losses_explained() -> Iterator[None]:
    from loky.process_executor import TerminatedWorkerError

    try:
        yield
    except TerminatedWorkerError as error:
        named = re.search(r"\bSIG[A-Z]+\b(?=\()", str(error))
        raise Undecided(
            f"a worker process was killed{f' by {named[0]}' if named else ''}, perhaps for want "
            f"of memory; lower --jobs if so, and {RESUMING}"
        ) from None


def run_units(
    units: Sequence[Callable[[], T]],
    workers: Workers,
    progress: Progress = silent,
    doing: str = "working",
) -> list[T]:
    """Every unit's result, in the units' order."""
    results: dict[int, T] = {}
    progress(doing, 0, len(units))
    with Pool(workers) as pool:
        for place, result in pool.run(enumerate(units), count=len(units)):
            results[place] = result
            progress(doing, len(results), len(units))
    return [results[place] for place in range(len(units))]


@contextmanager
def _current_folder_hidden() -> Iterator[None]:
    """loky starts its workers and trackers with `python -m` or `-c`, and hands on `sys.path`."""
    path, setting = sys.path[:], os.environ.get("PYTHONSAFEPATH")
    sys.path[:], os.environ["PYTHONSAFEPATH"] = safe_import_path(), "1"
    try:
        yield
    finally:
        sys.path[:] = path
        if setting is None:
            os.environ.pop("PYTHONSAFEPATH", None)
        else:
            os.environ["PYTHONSAFEPATH"] = setting


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker started in this block is deaf to Ctrl-C from birth; its parent stops it."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _become_worker(parent: int, garbage_thresholds: tuple[int, int, int]) -> None:
    gc.set_threshold(*garbage_thresholds)
    with suppress(ValueError):
        signal.signal(signal.SIGINT, signal.SIG_IGN)

    def die_with_parent() -> None:
        if sys.platform == "win32":
            import psutil

            # There a process keeps its parent's number after the parent has gone.
            with suppress(psutil.NoSuchProcess):
                psutil.Process(parent).wait()
        while sys.platform != "win32" and os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=die_with_parent, daemon=True).start()
