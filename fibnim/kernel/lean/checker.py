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
from fibnim.kernel.lean.words import stray_word
from fibnim.kernel.lean.workspace import bundled_project, read_sources
from fibnim.kernel.theorem import Accepted, Goal, NotProved, Scope, Theorem
from fibnim.language.interpreter import Case, evaluate
from fibnim.language.model import Model
from fibnim.language.statement import Statement
from fibnim.language.tree import TRUE

CATALOGUE = "Fibnim/Statement/Catalogue.lean"
NAME = re.compile(r"(printed|claim)_[a-z0-9_]{1,80}")

_OPTIONS = "set_option linter.unusedVariables false\nopen Classical\n"


@dataclass(frozen=True)
class LeanProof:
    """That `statement` holds for `rules`. With no `script`, it is in the library under this name.

    The premise is met by `example`, or else the statement says that something meets it. `audit`
    saves running the gates again on the files that they have just passed.
    """

    method: ClassVar[str] = "lean"

    name: str
    statement: Statement
    rules: Rules
    script: str | None = None
    eager: bool = True
    example: Case | None = None
    audit: Audit | None = field(default=None, repr=False)
    imports: tuple[str, ...] = ("Fibnim.Automata.Rewrites",)

    @cached_property
    def printed(self) -> Printed:
        with_case = self.script is not None and self.example is None
        with_case &= self.statement.given != TRUE
        return printed(self.statement, self.rules, eager=self.eager, with_case=with_case)

    @property
    def stated(self) -> str:
        return self.printed.text(self.name)

    @property
    def generated(self) -> tuple[Generated, ...]:
        """The statement is built first, in a module of its own, so no script can reword it."""
        if self.script is None:
            return ()
        home, own = f"Fibnim.Claims.{self.name}", f"Fibnim.Claim.{self.name}"
        statement = f"import Fibnim.Statement.Language\n\n{_OPTIONS}\n{self.stated}"
        imports = "".join(f"import {each}\n" for each in (*self.imports, f"{home}.Statement"))
        proof = (
            f"{imports}\n{_OPTIONS}set_option maxRecDepth 4000\nset_option Elab.async false\n\n"
            f"namespace {own}\nopen Automata\n\n{self.script}\nend {own}\n\n"
            f"theorem Fibnim.{self.name} : Statement.{self.name} := Claim.{self.name}.proof\n\n"
            f"#print axioms Fibnim.{self.name}\n"
        )
        return (Generated(self.name, proof, f"{home}.Proof", (f"{home}.Statement", statement)),)


def verify(goal: Goal, certificate: LeanProof, lemmas: Sequence[Theorem]) -> Accepted:
    try:
        scope = max(_same_claim(goal, certificate), _scope(goal, certificate.rules))
        _require_case(goal, certificate)
        audit = _audit(goal, certificate)
    except (Unprintable, InvalidInput, LeanRefused) as failure:
        raise NotProved(goal.name, str(failure)) from failure
    return Accepted(scope, (f"Lean {audit.version}",), details=audit)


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
    if not NAME.fullmatch(certificate.name):
        raise NotProved(goal.name, "its Lean theorem has no usable name")
    sources = read_sources(bundled_project())
    library = sources[CATALOGUE].decode().replace("\r\n", "\n")
    if certificate.script is None and certificate.stated not in library:
        raise NotProved(goal.name, f"Lean's library does not state it as {certificate.name}")
    audit, generated = certificate.audit, certificate.generated
    if audit is not None and audit.sources == sources and set(generated) <= set(audit.generated):
        return audit
    if word := stray_word(certificate.script or "", frozenset(certificate.printed.definitions)):
        raise NotProved(goal.name, f"a Lean proof may not contain {word!r}")
    return run_gates(bundled_project(), *generated, earlier=audit)
