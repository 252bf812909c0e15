"""The random part of a search, which Hypothesis draws and shrinks.

What is drawn is a `Shape`, which means something under every rule and for every statement. One
run of Hypothesis can then serve a whole suite.
"""

import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from random import Random

CEILING = 10**32
SCALE = 1000

# Hypothesis has one home folder for the whole process.
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class Shape:
    """A `plain` number, and a sum of digits moved by `offset`.

    The sum's lowest digit is `place` thousandths of the way up, and `gaps` space out the others.
    `other` serves a second variable, and `factor` a search that has none of its own.
    """

    factor: Fraction
    plain: int
    place: int
    gaps: tuple[int, ...]
    offset: int
    other: int


@lru_cache(maxsize=2)
def drawn(samples: int, seed: int) -> tuple[Shape, ...]:
    shapes: list[Shape] = []

    def keep(shape: Shape) -> bool:
        shapes.append(shape)
        return False

    simplest(keep, samples, seed)
    return tuple(shapes)


def simplest(wanted: Callable[[Shape], bool], samples: int, seed: int) -> Shape | None:
    """Hypothesis draws shapes until one is `wanted`, and shrinks that."""
    abandoned = threading.Event()

    def unless_abandoned(shape: Shape) -> bool:
        if abandoned.is_set():
            raise KeyboardInterrupt
        return wanted(shape)

    # A thread of its own is outside any Hypothesis test that the caller is running.
    with _ONE_AT_A_TIME, _private_home(), _no_local_constants(), ThreadPoolExecutor(1) as apart:
        try:
            return apart.submit(_find, unless_abandoned, samples, seed).result()
        finally:
            abandoned.set()


def _find(wanted: Callable[[Shape], bool], samples: int, seed: int) -> Shape | None:
    from hypothesis import HealthCheck, Phase, Verbosity, errors, find, settings
    from hypothesis import strategies as st

    any_shape = st.builds(
        Shape,
        factor=st.builds(_factor, st.integers(1, 11), st.integers(0, 6), st.integers(1, 7)),
        plain=st.integers(0, CEILING),
        place=st.integers(0, SCALE),
        gaps=st.lists(st.integers(0, SCALE), max_size=4).map(tuple),
        offset=st.integers(-2, 2),
        other=st.integers(0, CEILING),
    )
    # Every setting is named, because a caller's profile, or CI=true, changes the defaults.
    chosen = settings(
        backend="hypothesis",
        max_examples=samples,
        phases=[Phase.generate, Phase.shrink],
        database=None,
        deadline=None,
        derandomize=False,
        print_blob=False,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    try:
        return find(any_shape, wanted, settings=chosen, random=Random(seed))
    except errors.NoSuchExample:
        return None


def _factor(whole: int, top: int, bottom: int) -> Fraction:
    return whole + Fraction(top % bottom, bottom)


@contextmanager
def _private_home() -> Iterator[None]:
    """Hypothesis writes a cache even with no database; keep that out of the user's folder."""
    from hypothesis import configuration

    before = getattr(configuration, "__hypothesis_home_directory", None)
    with tempfile.TemporaryDirectory(prefix="fibnim-") as home:
        configuration.set_hypothesis_home_dir(home)
        try:
            yield
        finally:
            configuration.set_hypothesis_home_dir(before)


@contextmanager
def _no_local_constants() -> Iterator[None]:
    """Hypothesis would parse every module outside site-packages, and draw the numbers in them.

    That is slow, and a seed would then depend on how fibnim is installed. It has no setting.
    """
    from hypothesis.internal.conjecture import providers

    before = dict(vars(providers))
    seen = copy(before.get("_seen_modules"))
    vars(providers).update(is_local_module_file=lambda _: False, _seen_modules=seen)
    try:
        yield
    finally:
        vars(providers).update(before)
