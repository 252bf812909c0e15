"""Putting what a proof folder says to the kernel."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeAlias

import msgspec

from fibnim import limits
from fibnim.claims.claim import Claim
from fibnim.claims.evidence import Proved, case_text
from fibnim.claims.verdicts import Evidence, Result
from fibnim.engines.engine import EveryFactor, NoRule, OneRule, Subject
from fibnim.engines.replay import replay
from fibnim.errors import InvalidInput, LimitExceeded, Undefined
from fibnim.games.caps import Factor, Rule
from fibnim.kernel.check import check
from fibnim.kernel.replay import NotRefuted, denial, refute
from fibnim.kernel.theorem import Goal, NotProved, Scope, Theorem
from fibnim.language.model import Model
from fibnim.language.statement import Statement, regularity
from fibnim.language.theory import Theory
from fibnim.language.tree import Source
from fibnim.language.written_rule import read_written_rule
from fibnim.progress import Progress
from fibnim.reading import printable, quoted, read_factor, read_integer
from fibnim.running.rows import Row
from fibnim.store import schema
from fibnim.store.methods import read_certificate
from fibnim.store.projects import is_about
from fibnim.store.statements import read_stored_statement

_Prover: TypeAlias = Callable[[Goal, schema.StoredProof, Theory, Sequence[Theorem]], Theorem]
"""From a goal, its stored proof, and that proof's theory and lemmas."""

_REACH_BESIDE_THEOREMS = 1_000


def replayed(stored: schema.StoredProofs, progress: Progress) -> list[Result]:
    """Raises `NotProved` at the first thing that the kernel refuses."""
    if stored.format == 1:
        # It loads every engine.
        from fibnim.store.migration import ProvingAgain

    replayer = _Replayer(ProvingAgain() if stored.format == 1 else _FromCertificates())
    for done, entry in enumerate(stored.theorems):
        progress(f"checking {_name(entry.name)}", done, len(stored.theorems))
        replayer.admit(entry)
    return list(map(replayer.result, stored.results))


class _FromCertificates:
    def __init__(self) -> None:
        # Proofs by induction repeat their lemmas, and the solvers need hear each only once.
        self._shared: dict[str, list[dict[str, object]]] = {"induction": [{}]}

    def __call__(
        self, goal: Goal, proof: schema.StoredProof, theory: Theory, lemmas: Sequence[Theorem]
    ) -> Theorem:
        try:
            certificate = read_certificate(proof, theory, *self._shared.get(proof.method, []))
        except (msgspec.ValidationError, RecursionError) as error:
            cause = printable(str(error)[:200])
            raise InvalidInput(f"the proof of {goal.name} is damaged ({cause})") from None
        return check(goal, certificate, lemmas)


def _name(text: str) -> str:
    return printable(" ".join(text.split()))


class _Replayer:
    def __init__(self, prove: _Prover) -> None:
        self._prove = prove
        self._theorems: list[Theorem] = []

    def admit(self, entry: schema.StoredTheorem) -> None:
        statement, theory = read_stored_statement(entry.statement)
        goal = Goal(_name(entry.name), statement, self._rule(entry.under), entry.every_factor)
        self._theorems.append(self._proved(goal, entry.proof, theory))

    def result(self, entry: schema.StoredResult) -> Result:
        name = _name(entry.claim)
        if entry.refutation is not None and entry.theorem is None:
            statement, rule, evidence = self._refuted(name, entry.refutation, entry.subject)
        else:
            theorem = self._theorem(entry.theorem)
            statement, rule = theorem.goal.statement, theorem.goal.rule
            evidence = Evidence.of(theorem.certificate.method, Proved(theorem))
            if entry.subject == "every factor" and not theorem.goal.every_factor:
                raise NotProved(name, "its theorem is not for every factor")
        goal = Goal(name, statement, rule, entry.subject == "every factor")
        if entry.lean is not None and not is_about(entry.lean, goal):
            raise NotProved(name, "its Lean project is about another claim")
        claim = Claim(name, statement, _name(entry.about))
        subject: Subject = EveryFactor() if entry.subject == "every factor" else OneRule(rule)
        if entry.subject == "no rule" and statement.sources <= {Source.GAME}:
            subject = NoRule()
        return Row(claim, subject).result(evidence.verdict, [evidence])

    def _refuted(
        self, name: str, entry: schema.StoredRefutation, subject: str
    ) -> tuple[Statement, Rule, Evidence]:
        (statement, theory), rule = read_stored_statement(entry.statement), self._rule(entry.under)
        case = {each: read_integer(value, "a witness") for each, value in entry.witness.items()}
        if sorted(case) != sorted(statement.names):
            raise NotProved(name, "its witness is not of its variables")
        if subject == "every factor" and rule.factor is None:
            raise NotProved(name, "its witness is not at a factor")
        proof = None
        if entry.proof is not None:
            proof = self._proved(Goal(name, denial(statement, case), rule), entry.proof, theory)
        reach = _REACH_BESIDE_THEOREMS if entry.by_theorem or proof else limits.RULES_HEAP
        model = Model(rule, reach=reach, theorems=entry.by_theorem)
        try:
            refute(statement, model, case, proof)
        except (NotRefuted, Undefined, LimitExceeded) as error:
            raise NotProved(
                name, f"{case_text(case) or 'it'} is no counterexample: {error}"
            ) from None
        over_factors = subject == "every factor"
        found = replay("replay", statement, model, case, {}, name_factor=over_factors, proof=proof)
        return statement, rule, found

    def _proved(self, goal: Goal, proof: schema.StoredProof, theory: Theory) -> Theorem:
        return self._prove(goal, proof, theory, list(map(self._theorem, proof.lemmas)))

    def _theorem(self, place: int | None) -> Theorem:
        if place is None or not 0 <= place < len(self._theorems):
            raise InvalidInput(f"it cites theorem {quoted(place)}, which does not come before")
        return self._theorems[place]

    def _rule(self, stored: schema.StoredRule) -> Rule:
        if stored.rule is None:
            return Factor(read_factor(stored.factor))
        rule = read_written_rule(stored.rule)
        if stored.factor is not None:
            raise InvalidInput("a factor and a rule are both given")
        if stored.regular_by is None:
            return rule
        theorem = self._theorem(stored.regular_by)
        if theorem.goal.statement.key != regularity(rule).key or theorem.scope > Scope.ARITHMETIC:
            raise NotProved(theorem.goal.name, f"it does not say that {rule.title} is regular")
        if any(variable.high is not None for variable in theorem.goal.statement.variables):
            raise NotProved(theorem.goal.name, "it is for some takes only")
        return replace(rule, proved_regular=True)
