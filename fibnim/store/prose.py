"""`proof.md`: what a folder holds, for a referee."""

import re
from collections.abc import Iterator, Sequence

from fibnim.claims.evidence import Proved, Refuted
from fibnim.claims.verdicts import Result
from fibnim.integers import decimal
from fibnim.kernel.theorem import Theorem
from fibnim.language.printing import text_of
from fibnim.language.statement import Statement
from fibnim.language.tree import TRUE
from fibnim.store import induction_prose
from fibnim.store.contents import theorems_of

_OPENING = """\
# Proofs and counterexamples

`fibnim recheck` replays everything here from `certificate.json`, with its kernel alone. This page
says what that establishes, and how.

A position is a heap and a cap. A move takes from 1 counter up to the cap, the next cap is
`reply(take)`, and the last counter wins. At factor c, `reply(t)` is c t rounded down. A rule is
regular if `reply` never falls and `reply(t) >= t`. Its digits are the heaps that the opener loses,
and a heap's numeral is its greedy sum of digits. Statements are in Python's notation over the
integers, and each includes that every value in it is defined."""


def proof_text(results: Sequence[Result]) -> str:
    sections: list[str] = []
    for number, result in enumerate(results, 1):
        if isinstance(grounds := result.decisive.grounds, Refuted):
            sections += _refutation(number, result, grounds)
        else:
            sections += _theorem(number, theorems_of(result)[0])
    return "\n\n".join([_OPENING, *sections]) + "\n"


def _theorem(number: int, theorem: Theorem) -> Iterator[str]:
    yield f"## Theorem {number}: {_text(theorem.goal.name)}"
    yield f"Under {_text(Proved(theorem).holds_for)}:"
    yield from _statement(theorem.goal.statement)
    yield from _proof(theorem)


def _proof(theorem: Theorem) -> Iterator[str]:
    yield "### Proof"
    if theorem.lemmas:
        names = ", ".join(_text(lemma.goal.name) for lemma in theorem.lemmas)
        yield f"It rests on these earlier theorems: {names}."
    if theorem.certificate.method == "induction":
        yield induction_prose.explain(theorem)
    else:
        yield f"It holds {_text(Proved(theorem).summary())}."


def _refutation(number: int, result: Result, grounds: Refuted) -> Iterator[str]:
    found, refutation = grounds.counterexample, grounds.refutation
    yield f"## Counterexample {number}: {_text(result.claim)}"
    yield f"Under {_text(refutation.rule.title)} this is false:"
    yield from _statement(refutation.statement)
    yield "It fails here:"
    values = [f"{name} = {decimal(value)}" for name, value in refutation.case.items()]
    yield _code([*values, *(f"{call} = {value}" for call, value in (*found.working, *found.sides))])
    if refutation.by_theorem:
        yield "Winners of large heaps are read from their numerals, by the pair rule."
    if refutation.proof is not None:
        yield "That case cannot be evaluated step by step, so its failure is proved."
        yield from _proof(refutation.proof)


def _statement(statement: Statement) -> Iterator[str]:
    ranges = ", ".join(
        f"{v.name} >= {decimal(v.low)}"
        if v.high is None
        else f"{decimal(v.low)} <= {v.name} <= {decimal(v.high)}"
        for v in statement.variables
    )
    lines = [f"for all {ranges}"] * bool(ranges)
    lines += [f"given {text_of(statement.given)}"] * (statement.given != TRUE)
    yield _code([*lines, text_of(statement.holds)])
    if statement.definitions:
        yield "Here, with each recursive call going to numbers that come earlier:"
        yield _code(statement.definitions)


def _code(lines: Sequence[str]) -> str:
    return "\n".join(f"    {line}" for line in lines)


def _text(text: str) -> str:
    """Someone's words, which Markdown must not read as its own."""
    return re.sub(r"([\\`*_\[\]<>|&#!~$@:])", r"\\\1", " ".join(text.split()))
