"""Lean proofs in a proof folder: a project that `lake build` checks with nothing else installed."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Annotated, Literal

import msgspec

from fibnim.errors import InvalidInput
from fibnim.integers import decimal
from fibnim.kernel.lean.checker import CATALOGUE, NAME, LeanProof
from fibnim.kernel.lean.printing import Rules
from fibnim.kernel.lean.workspace import bundled_project, read_sources
from fibnim.kernel.theorem import Theorem
from fibnim.language.printing import text_of
from fibnim.language.statement import read_statement
from fibnim.language.theory import Theory
from fibnim.language.tree import TRUE
from fibnim.reading import read_integer

_Factor = Annotated[str, msgspec.Meta(pattern=r"\A[1-9][0-9]{0,8}(/[1-9][0-9]{0,8})?\Z")]


class _Stored(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    """The statement is the one that Lean is given. The kernel matches it with the claim's."""

    name: Annotated[str, msgspec.Meta(pattern=rf"\A{NAME.pattern}\Z")]
    holds: str
    given: str | None = None
    ranges: dict[str, tuple[str, str | None]]
    every: Literal["regular", "factor"] | None = None
    factor: _Factor | None = None
    eager: bool = True
    example: dict[str, str] | None = None
    script: str | None = None


def to_document(certificate: LeanProof) -> object:
    statement, rules, example = certificate.statement, certificate.rules, certificate.example
    stored = _Stored(
        name=certificate.name,
        holds=text_of(statement.holds),
        given=None if statement.given == TRUE else text_of(statement.given),
        ranges={
            each.name: (decimal(each.low), None if each.high is None else decimal(each.high))
            for each in statement.variables
        },
        every=rules if isinstance(rules, str) else None,
        factor=str(rules) if isinstance(rules, Fraction) else None,
        eager=certificate.eager,
        example=None if example is None else {name: decimal(v) for name, v in example.items()},
        script=certificate.script,
    )
    return msgspec.json.decode(msgspec.json.encode(stored))


def from_document(document: object, theory: Theory) -> LeanProof:
    try:
        stored = msgspec.convert(document, _Stored)
    except msgspec.ValidationError as error:
        raise InvalidInput(f"its Lean proof is damaged: {error}") from None
    ranges = {
        name: (_integer(low), None if high is None else _integer(high))
        for name, (low, high) in stored.ranges.items()
    }
    statement = read_statement(stored.holds, stored.given, ranges, theory=theory)
    rules: Rules = stored.every if stored.factor is None else Fraction(stored.factor)
    example = {name: _integer(value) for name, value in (stored.example or {}).items()}
    return LeanProof(stored.name, statement, rules, stored.script, stored.eager, example or None)


def _integer(text: str) -> int:
    return read_integer(text, "a number in a Lean proof")


def explain(theorem: Theorem) -> str:
    proof = _proof_of(theorem)
    how = (
        f"It is stated in `{CATALOGUE}`, and follows from a theorem of the library's."
        if proof.script is None
        else "It is stated and proved under `Fibnim/Claims/`. Each subformula has an automaton, "
        "and Lean's kernel runs the checker of `Fibnim/Automata/` on each."
    )
    return (
        f"{theorem.checkers[0]} checked this statement, over the definitions in "
        f"`Fibnim/Statement/`. {how} Run `lake build` in this folder to check it again.\n\n"
        f"```lean\n{proof.stated}```\n"
    )


def files(theorems: Sequence[Theorem]) -> dict[str, str]:
    """The library, and two modules for each claim. Claims whose names clash are numbered."""
    found = {path: text.decode() for path, text in read_sources(bundled_project()).items()}
    for theorem in theorems:
        first = proof = _proof_of(theorem)
        copies = 1
        while any(found.get(path, text) != text for path, text in _own_files(proof).items()):
            copies += 1
            proof = replace(first, name=f"{first.name}_{copies}")
        if not _own_files(proof).keys() <= found.keys():
            found |= _own_files(proof)
            found["Fibnim.lean"] += "".join(f"import {each.module}\n" for each in proof.generated)
    return {path: text.replace("\r\n", "\n") for path, text in found.items()}


def _own_files(proof: LeanProof) -> dict[str, str]:
    return {path: text for each in proof.generated for path, text in each.files.items()}


def _proof_of(theorem: Theorem) -> LeanProof:
    assert isinstance(theorem.certificate, LeanProof)
    return theorem.certificate
