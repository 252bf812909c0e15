"""Gathering proofs and counterexamples, and making a folder's files from them."""

import json
from collections.abc import Mapping

import msgspec

from fibnim import limits
from fibnim.claims.evidence import Proved, Refuted
from fibnim.claims.verdicts import Result
from fibnim.digests import digest
from fibnim.engines.engine import EveryFactor, NoRule
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.games.caps import Rule
from fibnim.integers import decimal
from fibnim.kernel.replay import Refutation
from fibnim.kernel.theorem import Theorem
from fibnim.language.written_rule import WrittenRule
from fibnim.store import schema
from fibnim.store.methods import storage_of, stored_proof
from fibnim.store.projects import lean_project
from fibnim.store.statements import stored_statement
from fibnim.writing import CERTIFICATE

_SUBJECTS: dict[str, schema.StoredSubject] = {
    EveryFactor.title: "every factor",
    NoRule.title: "no rule",
}


def theorems_of(result: Result) -> list[Theorem]:
    """The one that is stored comes first: the widest, and of those the best to read."""
    found = [each.basis.theorem for each in result.evidence if isinstance(each.basis, Proved)]
    return sorted(found, key=_preference)


def _preference(theorem: Theorem) -> tuple[object, ...]:
    method = theorem.certificate.method
    # A proof in Lean needs another program, and a game is never set out well by plain induction.
    return (
        method == "lean",
        theorem.scope,
        method == "induction" and bool(theorem.goal.statement.games),
    )


class Contents:
    def __init__(self) -> None:
        self.results: list[Result] = []
        self._entries: list[schema.StoredResult] = []
        self._theorems: list[schema.StoredTheorem] = []
        self._places: dict[Theorem, int] = {}
        self._by_text: dict[bytes, int] = {}
        self._regularity: dict[Rule, Theorem] = {}

    def add(self, result: Result, source: str | None = None) -> None:
        """A result that is proved or refuted. After `InvalidInput`, nothing has been added."""
        count = len(self._theorems)
        try:
            self._entries.append(self._result(result, source))
        except InvalidInput:
            del self._theorems[count:]
            self._places = {theorem: at for theorem, at in self._places.items() if at < count}
            self._by_text = {text: at for text, at in self._by_text.items() if at < count}
            raise
        self.results.append(result)

    def files_beside(self) -> dict[str, str]:
        """The lemmas that `proof.md` links to, and any Lean project."""
        by_induction = [each for each in self._places if each.certificate.method == "induction"]
        files = storage_of("induction").files(by_induction) if by_induction else {}
        return {**files, **lean_project(self._entries)}

    def with_certificate(self, files: Mapping[str, str], **more: object) -> dict[str, str]:
        """`files`, and the certificate that lists them. `more` has its optional keys."""
        document = msgspec.to_builtins(
            {
                "format": schema.FORMAT,
                "kind": schema.KIND,
                "sum": "",
                **{key: value for key, value in more.items() if value},
                "files": {name: digest(text) for name, text in sorted(files.items())},
                "results": self._entries,
                "theorems": self._theorems,
            }
        )
        document["sum"] = schema.sum_of(document)
        lines = (f'  "{key}": {_a_line_each(value)}' for key, value in document.items())
        return {**files, CERTIFICATE: "{\n" + ",\n".join(lines) + "\n}\n"}

    def _result(self, result: Result, source: str | None) -> schema.StoredResult:
        subject = _SUBJECTS.get(result.where, "one rule")
        entry = schema.StoredResult(
            claim=result.claim, about=result.about, subject=subject, source=source
        )
        if isinstance(basis := result.decisive.basis, Refuted):
            entry.refutation = self._refutation(basis.refutation)
        else:
            entry.theorem = self._theorem(theorems_of(result)[0])
            if (last := theorems_of(result)[-1].certificate).method == "lean":
                entry.lean = stored_proof(last)
        if len(msgspec.json.encode(entry)) + sum(map(len, self._by_text)) > limits.PROOF_BYTES // 2:
            raise LimitExceeded("the folder would pass its limit; store this claim by itself")
        return entry

    def _theorem(self, theorem: Theorem) -> int:
        if theorem not in self._places:
            goal = theorem.goal
            entry = schema.StoredTheorem(
                name=goal.name,
                statement=stored_statement(goal.statement),
                under=self._rule(goal.rule),
                every_factor=goal.every_factor,
                proof=self._proof(theorem),
            )
            # A lemma that came back from a worker is another object, with the same content.
            place = self._by_text.setdefault(msgspec.json.encode(entry), len(self._theorems))
            if place == len(self._theorems):
                self._theorems.append(entry)
            self._places[theorem] = place
        return self._places[theorem]

    def _proof(self, theorem: Theorem) -> schema.StoredProof:
        proof = stored_proof(theorem.certificate)
        proof.lemmas = list(map(self._theorem, theorem.lemmas))
        return proof

    def _refutation(self, found: Refutation) -> schema.StoredRefutation:
        return schema.StoredRefutation(
            statement=stored_statement(found.statement),
            under=self._rule(found.rule),
            witness={name: decimal(value) for name, value in found.case.items()},
            by_theorem=found.by_theorem,
            proof=None if found.proof is None else self._proof(found.proof),
        )

    def _rule(self, rule: Rule) -> schema.StoredRule:
        if not isinstance(rule, WrittenRule):
            return schema.StoredRule(factor=str(rule))
        if not rule.regular:
            return schema.StoredRule(rule=str(rule))
        from fibnim.engines.induction.regularity import regularity_theorem

        if rule not in self._regularity:
            self._regularity[rule] = regularity_theorem(rule)
        return schema.StoredRule(rule=str(rule), regular_by=self._theorem(self._regularity[rule]))


def _a_line_each(value: object) -> str:
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[" + ",".join(f"\n    {json.dumps(each)}" for each in value) + "\n  ]"
    return json.dumps(value)
