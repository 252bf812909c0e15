"""Running independent units of work: in this process, on local cores, or on a Dask cluster.

A unit is a picklable function of no arguments. Cores and clusters are both driven as a
`concurrent.futures.Executor`.
"""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from typing import Self, TypeVar

from fibnim.errors import InvalidInput, ToolMissing, Undecided
from fibnim.progress import Progress, silent
from fibnim.reading import quoted

T = TypeVar("T")
Tag = TypeVar("Tag")

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 60


@dataclass(frozen=True)
class Workers:
    """`jobs` local processes (None for one a core), or the Dask scheduler at an address."""

    jobs: int | None = None
    scheduler: str | None = None


class Pool:
    """Workers that start when first needed, and are stopped at once when the block is left."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._closing = ExitStack()
        self._executor: Executor | None = None
        self._width = 1
        self._require_workers: Callable[[], None] = lambda: None

    def __enter__(self) -> Self:
        if self._workers.scheduler is not None:
            self._connect(self._workers.scheduler)
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.close()

    def run(
        self, units: Iterable[tuple[Tag, Callable[[], T]] | None], *, count: int
    ) -> Iterator[tuple[Tag, T]]:
        """Yield each unit's tag and result as it ends. There are at most `count` units.

        `units` is read only a little ahead, so it may leave out work that a result made needless.
        It gives None when it has nothing to start until a running unit ends.
        """
        source = iter(units)
        if self._executor is None and self._workers.jobs != 1 and count > 1:
            self._start_locally()
        if self._executor is None:
            yield from ((tag, unit()) for tag, unit in filter(None, source))
            return
        running: dict[Future[T], Tag] = {}
        while True:
            for tag, unit in islice(
                iter(lambda: next(source, None), None), 2 * self._width - len(running)
            ):
                with _interrupts_held():
                    running[self._executor.submit(unit)] = tag
            if not running:
                return
            ended, _ = wait(running, timeout=1, return_when=FIRST_COMPLETED)
            if not ended:
                self._require_workers()
            for future in ended:
                yield running.pop(future), future.result()

    def _start_locally(self) -> None:
        import loky

        cores = loky.cpu_count()
        self._width = min(self._workers.jobs or cores, max(cores, 4))
        if self._width > 1:
            # Unlike the standard pool, loky needs no `__main__` guard in the caller's script.
            pool = loky.ProcessPoolExecutor(
                self._width,
                initializer=_become_worker,
                initargs=(os.getpid(),),
                env={"OPENBLAS_NUM_THREADS": "1"},
            )
            self._closing.callback(pool.shutdown, kill_workers=True)
            self._executor = pool

    def _connect(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise ToolMissing(
                "a scheduler needs Dask; install fibnim with its extra: pip install '.[dask]'"
            ) from None
        try:
            client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise InvalidInput(
                f"cannot reach a Dask scheduler at {quoted(address)} ({error}); "
                "give the address that `dask scheduler` printed, such as tcp://127.0.0.1:8786"
            ) from None
        self._closing.callback(client.close, timeout=1)
        self._executor = client.get_executor(pure=False)

        def require_workers() -> None:
            try:
                client.wait_for_workers(1, timeout=_WORKER_SECONDS)
                self._width = max(self._width, sum(client.nthreads().values()))
            except OSError:
                raise Undecided(
                    f"the Dask scheduler at {quoted(address)} has no workers, or has gone; start "
                    "them and run again (with --checkpoint, finished work is kept)"
                ) from None

        self._require_workers = require_workers
        with ExitStack() as on_failure:
            on_failure.callback(self._closing.close)
            require_workers()
            on_failure.pop_all()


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


def _become_worker(parent: int) -> None:
    with suppress(ValueError):
        signal.signal(signal.SIGINT, signal.SIG_IGN)

    def die_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if os.getppid() == parent:
        threading.Thread(target=die_with_parent, daemon=True).start()
