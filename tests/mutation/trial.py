"""A pytest plugin that collects the tests once, and runs them on each mutant in a fork."""

import gc
import importlib
import os
import resource
import signal
import time
from contextlib import suppress
from dataclasses import replace
from functools import cache
from multiprocessing import Pipe
from pathlib import Path

import pytest

from fibnim.kernel.smt import solvers
from mutation.mutants import mutants_of

_MEMORY_BYTES = 3 * 2**30


class Trial:
    def __init__(self, module):
        self.outcomes = []
        self._module = module
        self._seconds = {}
        self._parent = None
        # The solvers stay with the parent, which remembers their answers for every fork.
        ask = solvers.ask
        self._answer = cache(lambda query, solver: ask(query, [solver])[0])
        solvers.ask = self._ask_parent

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session):
        if session.testsfailed or not session.items:
            pytest.exit("the tests could not be collected", 2)
        module, tests = importlib.import_module(self._module), list(session.items)
        mutants = list(mutants_of(Path(module.__file__).read_bytes()))
        gc.freeze()
        outcome, test = self._run(tests, lambda: None)
        if outcome != "survived":
            pytest.exit(f"{test.nodeid} fails with no mutant", 2)
        tests.sort(key=self._seconds.get)
        for mutant in mutants:
            outcome, test = self._run(tests, lambda mutant=mutant: mutant.plant(module))
            if test is None:
                pytest.exit(f"cannot plant {mutant.label}", 2)
            if outcome != "survived":
                # Neighbouring mutants tend to fall to the same test.
                tests.insert(0, tests.pop(tests.index(test)))
            self.outcomes.append((mutant, outcome))
        return True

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
            finally:
                os._exit(1)
        self._parent.close()
        with here, suppress(EOFError, ConnectionError):
            while True:
                match here.recv():
                    case "starts", place:
                        test = tests[place]
                    case "took", seconds:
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
            signal.setitimer(signal.ITIMER_PROF, 0.5 + 5 * self._seconds.get(test, 60))
            began = time.process_time()
            test.ihook.pytest_runtest_protocol(item=test, nextitem=following)
            self._parent.send(("took", time.process_time() - began))

    def _ask_parent(self, query, names=solvers.SOLVERS):
        code = "\n".join(line for line in query.text.split("\n") if not line.startswith(";"))
        self._parent.send(("asks", replace(query, text=code), tuple(names)))
        return self._parent.recv()
