"""Lost workers, other code on a cluster, signals and damaged caches, with real processes."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from fractions import Fraction
from functools import partial
from pathlib import Path

import psutil
import pytest

import fibnim
from fibnim.games.caps import Factor
from fibnim.numerals.system import Numerals
from fibnim.running.executors import Pool, Workers, run_units

LONG_SWEEP = ["check", "terms(n) <= n", "--engine", "exhaustive", "--max-heap", "2e10"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


def start(*arguments, **options):
    return subprocess.Popen([sys.executable, "-m", *map(str, arguments)], **options)


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@contextmanager
def long_run(tmp_path, *options):
    """A sweep that has finished a unit, with no program at all on its PATH."""
    record = tmp_path / "run.jsonl"
    bare = {**os.environ, "PATH": str(tmp_path / "nothing")}
    run = start("fibnim", *LONG_SWEEP, "--checkpoint", record, *options, env=bare, **PIPES)
    try:
        wait_for(lambda: record.exists() and record.read_text().count("\n") > 1)
        yield run
    finally:
        run.kill()
        run.communicate()


def test_a_lost_local_worker_leaves_the_run_undecided(tmp_path):
    with long_run(tmp_path, "--jobs", 2) as run:
        children = psutil.Process(run.pid).children()
        next(child for child in children if "LokyProcess" in " ".join(child.cmdline())).kill()
        out, err = run.communicate(timeout=120)
    assert (run.returncode, out, len(err.splitlines())) == (3, "", 1)
    assert "SIGKILL" in err
    assert "--checkpoint" in err


def test_sigterm_leaves_no_process_and_no_warning(tmp_path):
    with long_run(tmp_path, "--jobs", 2) as run:
        run.terminate()
        # The pipes close only once every worker has gone too.
        assert run.communicate(timeout=120) == ("", "fibnim: terminated\n")
    assert run.returncode == 128 + signal.SIGTERM


def test_a_worker_that_keeps_large_tables_is_not_restarted():
    def grow(megabytes):
        sys.kept = getattr(sys, "kept", None) or b"x" * megabytes * 10**6
        time.sleep(1.2 if megabytes else 0)
        return os.getpid()

    with Pool(Workers(2)) as pool:
        rounds = [
            {pid for _, pid in pool.run(enumerate([partial(grow, size)] * count), count=2)}
            for size, count in ((0, 200), (350, 2), (1, 2))
        ]
    assert len(set.union(*rounds)) <= 2


@contextmanager
def cluster(tmp_path, **worker_variables):
    """A scheduler and one worker, each a process of its own on loopback."""
    pytest.importorskip("distributed")
    info = tmp_path / "scheduler.json"
    common = ("--host", "127.0.0.1", "--scheduler-file", info, "--no-dashboard",
              "--dashboard-address", "127.0.0.1:0")  # fmt: skip
    quiet = {"cwd": tmp_path, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    impatient = {**os.environ, "DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "0"}
    worker = ("distributed.cli.dask_worker", "--no-nanny", "--nthreads", 1, *common)
    processes = [
        start("distributed.cli.dask_scheduler", "--port", 0, *common, env=impatient, **quiet),
        start(*worker, env={**os.environ, **worker_variables}, **quiet),
    ]
    try:
        wait_for(lambda: info.exists() and info.read_text().rstrip().endswith("}"))
        yield json.loads(info.read_text())["address"], processes[0]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_dask_worker_with_other_code_is_refused(tmp_path, cli):
    copy = tmp_path / "site/fibnim"
    shutil.copytree(Path(fibnim.__file__).parent, copy, ignore=shutil.ignore_patterns("*.nb?"))
    altered = copy / "games/least_win.py"
    with cluster(tmp_path, PYTHONPATH=str(copy.parent)) as (address, _):
        assert run_units([partial(pow, 2, 5)], Workers(scheduler=address)) == [32]
        altered.write_text(altered.read_text().replace("<= cap", "< cap"))
        ran = cli("check", "wins(n, n)", "--engine", "exhaustive", "--scheduler", address)
        assert (ran.code, ran.out) == (2, "")
        assert "source differs" in ran.err


def test_a_unit_that_kills_its_dask_workers_is_undecided(tmp_path):
    with cluster(tmp_path) as (address, _), pytest.raises(fibnim.Undecided, match="kept dying"):
        run_units([partial(os._exit, 1)], Workers(scheduler=address))


def test_a_lost_scheduler_leaves_the_run_undecided(tmp_path):
    with (
        cluster(tmp_path) as (address, scheduler),
        long_run(tmp_path, "--scheduler", address) as run,
    ):
        scheduler.kill()
        out, err = run.communicate(timeout=120)
    assert (run.returncode, out) == (3, "")
    assert "--checkpoint" in err
    assert "Traceback" not in err


@pytest.mark.parametrize(("pattern", "damage"), [("*.nbi", b""), ("*.nbc", b"\x80\x05garbage")])
def test_a_damaged_cache_of_compiled_code_is_made_again(tmp_path, pattern, damage):
    script = "import fibnim; print(fibnim.grundy(1000, cap=1000))"
    run = partial(
        subprocess.check_output,
        [sys.executable, "-c", script],
        env={**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)},
    )
    run()
    (cached,) = tmp_path.rglob(pattern)
    cached.write_bytes(damage)
    assert json.loads(run()) == 22
    assert all(index.stat().st_size for index in tmp_path.rglob("*.nbi"))


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_output_to_a_full_disk_is_not_a_fault_in_fibnim():
    with open("/dev/full", "w") as full:
        run = start("fibnim", "digits", "--count", 5, **PIPES | {"stdout": full})
        assert "No space" in run.communicate()[1]
    assert run.returncode == 2


def test_threads_can_share_a_numeral_system():
    class Yielding(Factor):
        def reply(self, take):
            time.sleep(0)
            return super().reply(take)

    shared = Numerals(Yielding(Fraction(5, 2)))
    with ThreadPoolExecutor(4) as threads:
        lists = list(threads.map(shared.first, [2000] * 4))
    assert lists == [Numerals(Factor(Fraction(5, 2))).first(2000)] * 4
