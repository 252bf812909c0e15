"""Saying why a value is out of reach, and how long a range would work."""

from fibnim import limits
from fibnim.errors import LimitExceeded, Undefined
from fibnim.integers import decimal
from fibnim.language.interpreter import Case, evaluator
from fibnim.language.model import Model
from fibnim.language.printing import text_of
from fibnim.language.tree import Extreme, Over, Tree, apply, has_loop

_SHOWN = 80


def out_of_reach(
    tree: Tree, case: Case, low: int, model: Model, why: Exception, stopped: Exception | None
) -> str:
    """`why` is what the automata said, and `stopped` the interpreter. A loop starts from `low`."""
    text = text_of(tree)
    text = text if len(text) <= _SHOWN else f"{text[: _SHOWN - 3]}..."
    words = f"{text} is out of reach. Automata cannot find it: {getattr(why, 'reason', why)}. "
    if isinstance(tree, Over | Extreme) and (length := longest_run(tree, case, low, model)):
        longest = f"range({decimal(low)}, {decimal(low + length)})"
        return words + f"Step by step, the largest range that would work is {longest}"
    return words + f"Step by step, {stopped or 'even its first step is past the limits'}"


def longest_run(loop: Over | Extreme, case: Case, low: int, model: Model) -> int:
    """How many steps from `low` the interpreter's limits allow."""
    body = apply("if", loop.test, loop.body, 0) if isinstance(loop, Extreme) else loop.body
    run = evaluator(body, model)

    def cost(step: int) -> int:
        before = model.steps_taken
        try:
            run({**case, loop.name: low + step})
        except LimitExceeded:
            return limits.CASE_STEPS + 1
        except Undefined:
            pass
        return 1 + model.steps_taken - before

    if has_loop(body):
        length, left = 0, limits.CASE_STEPS
        while (left := left - cost(length)) >= 0:
            length += 1
        return length
    # Without loops, only the size of its numbers or of its heaps can stop it sooner.
    fits, too_long = 0, limits.CASE_STEPS + 1
    length = limits.CASE_STEPS
    while too_long - fits > 1:
        fits, too_long = (length, too_long) if cost(length - 1) == 1 else (fits, length)
        length = (fits + too_long) // 2
    return fits
