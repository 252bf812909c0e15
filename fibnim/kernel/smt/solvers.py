"""Asking z3 and cvc5, each in a child process with a resource limit and a wall-clock backstop.

A timeout, a crash and a garbled reply all come back as `unknown`.
"""

import atexit
import json
import os
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO

from fibnim import limits
from fibnim.import_path import safe_import_path

SOLVERS = ("z3", "cvc5")
# Resource counts repeat from run to run where seconds do not. Each is a few seconds' work.
EFFORT = {"z3": 10_000_000, "cvc5": 600_000}
# Each query has a fresh solver. Otherwise glibc would give its memory back, and ask for it again.
_KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**27)}


@dataclass(frozen=True)
class Query:
    """Only z3 reports `values` of integer constants, or which Boolean `labels` it needed."""

    text: str
    values: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    share_of_effort: float = 1


@dataclass(frozen=True)
class Answer:
    """`broke_down` is a crash or the clock, not a budget, so another try may differ."""

    solver: str
    status: str
    version: str = ""
    reason: str = ""
    values: Sequence[str] = ()
    core: Sequence[str] = ()
    broke_down: bool = False

    def __str__(self) -> str:
        return f"{self.solver} says {self.status}" + (f" ({self.reason})" if self.reason else "")


def worker_command(solver: str) -> list[str]:
    # It has our import path, less the current folder, so it needs neither its own nor `site`.
    return [sys.executable, "-P", "-S", str(Path(__file__).with_name("worker.py")), solver]


class _Child:
    def __init__(self, solver: str) -> None:
        self.solver = solver
        self.process = subprocess.Popen(
            worker_command(solver),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**_KEEP_MEMORY, **os.environ, "PYTHONPATH": os.pathsep.join(safe_import_path())},
            # Ctrl-C is for the parent: z3 would swallow it and answer `unknown`.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            text=True,
        )
        self.replies: queue.SimpleQueue[str] = queue.SimpleQueue()
        threading.Thread(target=self._listen, args=(self.process.stdout,), daemon=True).start()

    def _listen(self, stream: IO[str]) -> None:
        with stream:
            for line in stream:
                self.replies.put(line)
        self.replies.put("")

    def send(self, query: Query) -> None:
        effort = int(EFFORT[self.solver] * query.share_of_effort)
        assert self.process.stdin is not None
        with suppress(OSError):
            print(
                json.dumps({**asdict(query), "effort": effort}), file=self.process.stdin, flush=True
            )

    def receive(self, deadline: float) -> Answer:
        try:
            line = self.replies.get(timeout=max(deadline - time.monotonic(), 0.01))
            return Answer(self.solver, **json.loads(line))
        except queue.Empty:
            reason = f"no answer in {limits.SOLVER_SECONDS} s"
        except (ValueError, TypeError):
            reason = "it crashed"
        self.stop()
        return Answer(self.solver, "unknown", reason=reason, broke_down=True)

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        with suppress(OSError):
            assert self.process.stdin is not None
            self.process.stdin.close()


_children: dict[str, _Child] = {}
_in_use = threading.RLock()


def ask(query: Query, solvers: Sequence[str] = SOLVERS) -> list[Answer]:
    """Each solver's answer. They work at the same time."""
    with _in_use:
        try:
            for solver in solvers:
                if solver not in _children or _children[solver].process.poll() is not None:
                    _children[solver] = _Child(solver)
            for solver in solvers:
                _children[solver].send(query)
            deadline = time.monotonic() + limits.SOLVER_SECONDS
            return [_children[solver].receive(deadline) for solver in solvers]
        except BaseException:
            # An answer that is left unread would be taken for the next query's.
            stop_solvers()
            raise


@atexit.register
def stop_solvers() -> None:
    while _children:
        _children.popitem()[1].stop()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_children.clear)
