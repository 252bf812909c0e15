"""The checker of a Lean proof. It prints the statement itself, and Lean must prove that text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import ClassVar

from fibnim.errors import InvalidInput
from fibnim.kernel.lean.gates import Audit, Generated, LeanRefused, run_gates
from fibnim.kernel.lean.printing import Printed, Rules, Unprintable, printed
from fibnim.kernel.lean.workspace import bundled_project, read_sources
from fibnim.kernel.theorem import Accepted, Goal, NotProved, Scope, Theorem
from fibnim.language.interpreter import Case, evaluate
from fibnim.language.model import Model
from fibnim.language.statement import Statement
from fibnim.language.tree import TRUE

CATALOGUE = "Fibnim/Statement/Catalogue.lean"
STATEMENTS, PROOFS = "Fibnim.Claims.Statements", "Fibnim.Claims.Proofs"
NAME = re.compile(r"(printed|claim)_[a-z0-9_]{1,80}")

_STATEMENTS_HEAD = """\
import Fibnim.Statement.Language

set_option linter.unusedVariables false
attribute [local instance high] Classical.propDecidable
"""
_PROOFS_OPTIONS = """\
set_option linter.unusedVariables false
set_option linter.unusedSimpArgs false
set_option maxRecDepth 100000
set_option Elab.async false
"""


@dataclass(frozen=True)
class LeanProof:
    """That `statement` holds for `rules`. With no `script`, it is in the library under this name.

    The script is pieces of Lean, which proofs may share. It is written from `hints`, and only those
    are stored. The premise is met by `example`, or else the statement says that something meets it.
    `audit` saves running the gates again on the proofs that have just passed `together`.
    """

    method: ClassVar[str] = "lean"

    name: str
    statement: Statement
    rules: Rules
    script: tuple[str, ...] | None = field(default=None, repr=False)
    eager: bool = True
    example: Case | None = None
    imports: tuple[str, ...] = ("Fibnim.Automata",)
    hints: object = field(default=None, repr=False, compare=False)
    audit: Audit | None = field(default=None, repr=False, compare=False)
    together: tuple["LeanProof", ...] = field(default=(), repr=False, compare=False)

    @cached_property
    def printed(self) -> Printed:
        with_case = self.script is not None and self.example is None
        with_case &= self.statement.given != TRUE
        return printed(self.statement, self.rules, eager=self.eager, with_case=with_case)

    @cached_property
    def stated(self) -> str:
        if not NAME.fullmatch(self.name):
            raise Unprintable("its Lean theorem has no usable name")
        return self.printed.text(self.name)


def modules_of(proofs: Sequence[LeanProof]) -> tuple[Generated, ...]:
    """The statements are built first, in a module of their own, so no script can reword them."""
    if not (proofs := [each for each in proofs if each.script is not None]):
        return ()
    statements = "\n".join([_STATEMENTS_HEAD, *(each.stated for each in proofs)])
    imports = dict.fromkeys([*(name for each in proofs for name in each.imports), STATEMENTS])
    head = "".join(f"import {name}\n" for name in imports)
    pieces = dict.fromkeys(piece for each in proofs for piece in each.script or ())
    text = "\n".join([head, _PROOFS_OPTIONS, *pieces])
    return (Generated(tuple(each.name for each in proofs), text, PROOFS, (STATEMENTS, statements)),)


def verify(goal: Goal, certificate: LeanProof, lemmas: Sequence[Theorem]) -> Accepted:
    try:
        scope = scope_for(goal, certificate)
        _require_case(goal, certificate)
        audit = _audit(goal, certificate)
    except (Unprintable, InvalidInput, LeanRefused) as failure:
        raise NotProved(goal.name, str(failure)) from failure
    return Accepted(scope, (f"Lean {audit.version}",), details=audit)


def scope_for(goal: Goal, certificate: LeanProof) -> Scope:
    """Raises `NotProved` unless what the proof states would give the goal."""
    scopes = _same_claim(goal, certificate), _scope(goal, certificate.rules)
    # The narrowest alone would not do: this rule need be neither regular nor a factor.
    if not all(each.covers(goal.rule, goal.rule) for each in scopes):
        raise NotProved(goal.name, f"its Lean proof does not cover {goal.rule.title}")
    return max(scopes)


def _same_claim(goal: Goal, certificate: LeanProof) -> Scope:
    """The rules under which what Lean proves gives the goal."""
    ours, theirs = goal.statement, certificate.statement
    if ours == theirs:
        return Scope.ARITHMETIC
    # A key leaves out upper bounds, and the case that meets a premise may lie past one.
    unbounded = all(variable.high is None for variable in theirs.variables)
    if unbounded and "has_case" not in certificate.printed.parts:
        if ours.key == theirs.key:
            return Scope.REGULAR if theirs.sources != ours.sources else Scope.ARITHMETIC
        if ours.key_at(goal.rule) == theirs.key_at(goal.rule):
            return Scope.THIS_RULE
    raise NotProved(goal.name, f"{certificate.name} states something else")


def _scope(goal: Goal, rules: Rules) -> Scope:
    if not isinstance(rules, Fraction):
        return {"regular": Scope.REGULAR, "factor": Scope.FACTOR, None: Scope.ARITHMETIC}[rules]
    if goal.rule.factor != rules:
        raise NotProved(goal.name, f"its Lean proof is for factor {rules}")
    return Scope.THIS_RULE


def _require_case(goal: Goal, certificate: LeanProof) -> None:
    statement, example = goal.statement, certificate.example or {}
    if statement.given == TRUE or "has_case" in certificate.printed.parts:
        return
    in_range = all(v.name in example and v.admits(example[v.name]) for v in statement.variables)
    if not in_range or not evaluate(statement.given, Model(goal.rule, theorems=True), example):
        raise NotProved(goal.name, "no example meets the premise")


def _audit(goal: Goal, certificate: LeanProof) -> Audit:
    """An audit of fibnim's own project, in which the theorem's statement is the printed one."""
    sources = read_sources(bundled_project())
    library = sources[CATALOGUE].decode().replace("\r\n", "\n")
    if certificate.script is None and certificate.stated not in library:
        raise NotProved(goal.name, f"Lean's library does not state it as {certificate.name}")
    audit, together = certificate.audit, certificate.together
    generated = modules_of(together if certificate in together else [certificate])
    if audit is not None and audit.sources == sources and set(generated) <= set(audit.generated):
        return audit
    return run_gates(bundled_project(), *generated)
