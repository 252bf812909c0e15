"""A pytest plugin that collects the tests once, and runs them on each mutant in a fork.

A mutant meets only the tests that run its statement.
"""

import gc
import importlib
import os
import resource
import signal
import sys
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from functools import cache
from multiprocessing import Pipe
from pathlib import Path
from random import Random

import pytest

from fibnim.kernel.smt import solvers
from mutation.mutants import DoesNotLoad, mutants_of

_MEMORY_BYTES = 3 * 2**30


class Trial:
    def __init__(self, targets, report, sample, warm):
        """`report` is given the module, mutant and outcome of a seeded `sample`, or with 0 of all.

        With `warm`, the tests run once before the forks, which then share the tests' caches.
        """
        self._targets, self._report, self._warm = targets, report, warm
        self._sample, self.mutants = sample, 0
        self._lines_run = defaultdict(set)
        self._seconds = {}
        self._parent, self._process = None, os.getpid()
        self._between_tests = lambda: None
        # The solvers stay with the parent, which remembers their answers for every fork.
        ask = solvers.ask
        self._answer = cache(lambda query, solver: ask(query, [solver])[0])
        solvers.ask = self._ask_parent

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session):
        if session.testsfailed or not session.items:
            pytest.exit("the tests could not be collected", 2)
        modules = {name: importlib.import_module(f"fibnim.{name}") for name in self._targets}
        tests = list(session.items)
        gc.freeze()
        outcome, test = self._run(tests, lambda: self._trace(modules.values()))
        if outcome != "survived":
            pytest.exit(f"{test.nodeid} fails with no mutant", 2)
        if self._warm:
            for test, following in zip(tests, [*tests[1:], None], strict=True):
                test.ihook.pytest_runtest_protocol(item=test, nextitem=following)
            gc.freeze()
        tests.sort(key=self._seconds.get)
        mutants = [
            (name, each)
            for name, module in modules.items()
            for each in mutants_of(Path(module.__file__).read_bytes())
        ]
        self.mutants = count = len(mutants)
        for place in sorted(Random(0).sample(range(count), min(self._sample or count, count))):
            name, mutant = mutants[place]
            self._report(name, mutant, self._try(mutant, modules[name], tests))
        return True

    def pytest_keyboard_interrupt(self, excinfo):
        print(excinfo.value, file=sys.stderr)

    def _try(self, mutant, module, tests):
        lines = {(module.__file__, line) for line in mutant.lines or ()}
        meeting = [test for test in tests if not lines or lines & self._lines_run[test]]
        if not meeting:
            return "survived"
        outcome, test = self._run(meeting, lambda: mutant.plant(module))
        if test is None:
            pytest.exit(f"cannot plant {mutant.label}", 2)
        if outcome != "survived":
            # Neighbouring mutants tend to fall to the same test.
            tests.insert(0, tests.pop(tests.index(test)))
        return outcome

    def _trace(self, modules):
        files, seen = {module.__file__ for module in modules}, self._lines_run[None]
        caches = [
            value
            for module in modules
            for value in vars(module).values()
            if hasattr(value, "cache_clear") and value.__module__ == module.__name__
        ]

        def on_line(frame, event, argument):
            seen.add((frame.f_code.co_filename, frame.f_lineno))
            return on_line

        # A cached answer would hide from a later test the lines that it depends on.
        self._between_tests = lambda: [each.cache_clear() for each in caches]
        sys.settrace(lambda frame, *_: on_line if frame.f_code.co_filename in files else None)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call):
        if call.excinfo is not None:
            os._exit(1)

    def _run(self, tests, plant):
        """The outcome, and the last test that was started."""
        here, self._parent = Pipe()
        child, test = os.fork(), None
        if child == 0:
            try:
                here.close()
                plant()
                self._run_in_child(tests)
                os._exit(0)
            except DoesNotLoad:
                self._parent.send(("starts", 0))
            finally:
                os._exit(1)
        self._parent.close()
        with here, suppress(EOFError, ConnectionError):
            while True:
                match here.recv():
                    case "starts", place:
                        test = tests[place]
                    case "took", seconds, lines:
                        self._lines_run[test] |= lines
                        self._seconds.setdefault(test, seconds)
                    case "asks", query, names:
                        here.send([self._answer(query, name) for name in names])
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        return {0: "survived", -signal.SIGPROF: "timed out"}.get(code, "killed"), test

    def _run_in_child(self, tests):
        resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_BYTES, _MEMORY_BYTES))
        for place, (test, following) in enumerate(zip(tests, [*tests[1:], None], strict=True)):
            self._parent.send(("starts", place))
            # The limit is on processor time, so a busy machine kills no mutant.
            signal.setitimer(signal.ITIMER_PROF, 1 + 5 * self._seconds.get(test, 60))
            self._between_tests()
            began = time.process_time()
            test.ihook.pytest_runtest_protocol(item=test, nextitem=following)
            self._parent.send(("took", time.process_time() - began, self._lines_run[None]))
            self._lines_run[None].clear()

    def _ask_parent(self, query, names=solvers.SOLVERS):
        code = "\n".join(line for line in query.text.split("\n") if not line.startswith(";"))
        query = replace(query, text=code)
        if os.getpid() == self._process:
            return [self._answer(query, name) for name in names]
        self._parent.send(("asks", query, tuple(names)))
        return self._parent.recv()
