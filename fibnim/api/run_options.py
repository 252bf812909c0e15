"""The options that `verify`, `check` and `write_report` share."""

from collections.abc import Callable, Iterable, Sequence
from os import PathLike
from typing import TypeAlias, TypedDict

from fibnim import limits
from fibnim.api.inputs import FactorLike, SizeLike, read_rule
from fibnim.claims.files import read_expectation
from fibnim.claims.verdicts import SUPPORT, Result
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.games.caps import Factor, Rule
from fibnim.integers import brief
from fibnim.progress import Progress
from fibnim.reading import did_you_mean, quoted, read_factors, read_flag, read_path, read_size
from fibnim.running.executors import Workers
from fibnim.running.lineup import ENGINES
from fibnim.running.runner import Settings

Factors: TypeAlias = FactorLike | Iterable[FactorLike]


class RunOptions(TypedDict, total=False):
    """Keyword arguments, each the same as the command-line option of that name."""

    max_heap: SizeLike | None
    samples: SizeLike | None
    seed: SizeLike | None
    max_states: SizeLike | None
    engines: Iterable[str] | None
    lean: bool
    require: str | None
    jobs: SizeLike | None
    scheduler: str | None
    checkpoint: str | PathLike[str] | None
    progress: Progress
    on_claim: Callable[[Sequence[Result], int], object] | None


def read_settings(options: RunOptions, *, max_heap: int, samples: int) -> Settings:
    """`max_heap` and `samples` are the command's defaults."""
    for name in options:
        if name not in RunOptions.__annotations__:
            hint = did_you_mean(name, RunOptions.__annotations__)
            raise TypeError(f"unexpected keyword argument {name!r}{hint}")
    jobs, require, checkpoint = (
        options.get("jobs"),
        options.get("require"),
        options.get("checkpoint"),
    )
    scheduler, states = options.get("scheduler"), options.get("max_states")
    on_claim = options.get("on_claim")
    if scheduler is not None and not isinstance(scheduler, str):
        raise InvalidInput(f"the scheduler is an address in text, not {quoted(scheduler)}")
    if on_claim is not None and not callable(on_claim):
        raise InvalidInput(f"on_claim is a function, not {quoted(on_claim)}")
    return Settings(
        max_heap=_bounded(options.get("max_heap"), max_heap, "--max-heap", limits.SWEEP_HEAP),
        samples=_bounded(options.get("samples"), samples, "--samples", limits.SAMPLES),
        seed=_bounded(options.get("seed"), 0, "--seed", 2**64, least=0),
        engines=_read_engines(options.get("engines")),
        named=options.get("engines") is not None,
        lean=read_flag(options.get("lean", False), "lean"),
        require=None if require is None else read_expectation(require, SUPPORT),
        workers=Workers(None if jobs is None else read_size(jobs, "--jobs", least=1), scheduler),
        checkpoint=None if checkpoint is None else read_path(checkpoint, "the checkpoint"),
        max_states=read_max_states(states),
        on_claim=on_claim,
    )


def read_max_states(value: SizeLike | None) -> int | None:
    return None if value is None else _bounded(value, 0, "--max-states", limits.MAX_STATES)


def read_names(names: object, what: str) -> list[str]:
    """One name, or several."""
    several = isinstance(names, Iterable) and not isinstance(names, str)
    listed = list(names) if several and isinstance(names, Iterable) else [names]
    if not all(isinstance(name, str) for name in listed):
        raise InvalidInput(f"{what} are named in text, not as {quoted(names)}")
    if not listed:
        raise InvalidInput(f"the list of {what} is empty; name at least one")
    return list(dict.fromkeys(map(str, listed)))


def read_rules(factor: Factors | None, rule: str | None) -> list[Rule] | None:
    """The rules that the caller named, or None if none."""
    if rule is not None:
        return [read_rule(None if factor is None else "", rule)]
    if factor is None:
        return None
    if not (factors := read_factors(factor)):
        raise InvalidInput("the list of factors is empty; name at least one")
    return [Factor(each) for each in factors]


def _bounded(value: SizeLike | None, default: int, what: str, most: int, least: int = 1) -> int:
    size = default if value is None else read_size(value, what, least=least)
    if size > most:
        raise LimitExceeded(f"{what} is {brief(size)}, and the limit is {brief(most)}; lower it")
    return size


def _read_engines(names: Iterable[str] | None) -> tuple[str, ...]:
    chosen = ENGINES if names is None else read_names(names, "engines")
    for name in chosen:
        if name not in ENGINES:
            hint = did_you_mean(name, ENGINES) or f"; choose from {', '.join(ENGINES)}, or --lean"
            raise InvalidInput(f"there is no engine {quoted(name)}{hint}")
    return tuple(name for name in ENGINES if name in chosen)
