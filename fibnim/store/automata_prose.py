"""A proof by automata in words: the numerals, the formula, and the automaton of each step."""

from collections.abc import Iterator
from itertools import islice

from fibnim.integers import counted
from fibnim.kernel.automata import checker
from fibnim.kernel.automata.certificate import Certificate, Setting, Steps
from fibnim.kernel.automata.formula import TRUE, Block, Fixed, Formula, Linear, Not
from fibnim.kernel.automata.lowering import Lowering
from fibnim.kernel.automata.numeration import Numeration
from fibnim.kernel.theorem import Theorem

_LINES_SHOWN = 150
_RELATIONS = {"==": "=", "<=": "<=", "%": "="}


def explain(theorem: Theorem) -> str:
    certificate, goal = theorem.certificate, theorem.goal
    assert isinstance(certificate, Certificate)
    setting, failures = certificate.setting, certificate.failures
    numeration = Numeration(setting.base or goal.rule)
    known = {guess.unknown: guess.automaton for guess in setting.guesses}
    lowering = Lowering(goal.rule, numeration, known, dict(failures.strides), theorem.lemmas)
    formula = checker.failures(goal.statement, lowering)
    held = [f"`{name}` stands for digit({s} * {name})" for name, s in failures.strides if s > 0]
    shifted = checker.lows_of(goal.statement).items()
    held += [f"`{name}` stands for {name} + {-low}" for name, low in shifted if low]
    paragraphs = [
        *setting_words(setting, numeration),
        "A counterexample would satisfy this formula, in which every name is a natural number, and "
        "`.1`, `.2` and so on hold the values of terms"
        + "".join(f"; {each}" for each in held)
        + ":",
        _code(_lines(formula)),
        "Its automaton is built from the inside out. `meet` is a product; `filter` keeps the "
        "words that satisfy one atom, or that another automaton rejects; and `project` removes a "
        "quantified name. The kernel compares each stored automaton with its operation, on all "
        "words. The numbers of states are:",
        _code(_sizes(failures.steps)),
        "The result accepts nothing, so there is no counterexample. In the same way it is shown "
        f"that every value is defined ({_count(certificate.undefined.steps)}), and that some case "
        f"meets the premise ({_count(certificate.premise.steps)}).",
    ]
    return "\n\n".join(paragraphs)


def setting_words(setting: Setting, numeration: Numeration) -> Iterator[str]:
    digits = ", ".join(str(numeration.digit(k)) for k in range(numeration.start + 5))
    yield (
        f"Numbers are written greedily in the digits {digits}, ..., which obey "
        f"a(n) = a(n - 1) + a(n - {numeration.lag}) from n = {numeration.start} on. Finite "
        "automata read these numerals side by side, most significant digit first."
    )
    for guess in setting.guesses:
        size = counted(len(guess.automaton.moves), "state")
        yield (
            f"An automaton of {size} is given for `{guess.unknown}`. It is shown to satisfy the "
            "recursion that defines it, and the recursion to descend, so that there is no other "
            f"solution ({_count(sum(guess.proofs, ()))})."
        )


def _count(steps: Steps) -> str:
    return counted(sum(step.result is not None for step in steps), "operation")


def _code(lines: Iterator[str]) -> str:
    shown = list(islice(lines, _LINES_SHOWN))
    shown += ["... (the rest is in certificate.json)"] * (next(lines, None) is not None)
    return "\n".join(f"    {line}" for line in shown)


def _lines(formula: Formula, indent: str = "") -> Iterator[str]:
    inner, word = (formula.inner, "not ") if isinstance(formula, Not) else (formula, "")
    if inner is TRUE:
        yield indent + ("false" if word else "true")
    elif isinstance(inner, Block):
        some = f"for some {', '.join(inner.bound)}, " * bool(inner.bound)
        yield f"{indent}{word}{some}all of:"
        for part in inner.parts:
            yield from _lines(part, indent + "  ")
    elif isinstance(inner, Fixed) and inner.label == "constant":
        yield f"{indent}{word}{inner.arguments[0]} is the statement's constant"
    elif isinstance(inner, Fixed):
        yield f"{indent}{word}{inner.label}[{', '.join(inner.arguments)}]"
    elif isinstance(inner, Linear):
        terms = (
            f"{'-' if n < 0 else '+'} {f'{abs(n)} ' * (abs(n) != 1)}"
            + (track if measure == "value" else f"{measure}({track})")
            for measure, track, n in inner.terms
        )
        side, modulus = (
            " ".join(terms).removeprefix("+ "),
            f" mod {inner.modulus}" * bool(inner.modulus),
        )
        yield f"{indent}{word}{side} {_RELATIONS[inner.op]} {inner.constant}{modulus}"


def _sizes(steps: Steps) -> Iterator[str]:
    line: list[str] = []
    for step in steps:
        if step.result is not None and step.op not in ("valid", "any"):
            line.append(" ".join([step.op, *step.tracks, f"({len(step.result.moves):,})"]))
        if line and (step.op == "close" or len(line) == 6):
            yield ", ".join(line)
            line = []
