"""Writing a run's proofs and counterexamples as the files of a folder."""

import json
from collections import defaultdict
from collections.abc import Sequence

import msgspec

from fibnim import limits
from fibnim.claims.evidence import Proved, Refuted
from fibnim.claims.verdicts import Result
from fibnim.digests import digest
from fibnim.engines.engine import EveryFactor, NoRule
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.games.caps import Rule
from fibnim.integers import counted, decimal
from fibnim.kernel.replay import Refutation
from fibnim.kernel.theorem import Theorem
from fibnim.language.printing import text_of
from fibnim.language.statement import Statement
from fibnim.language.tree import TRUE
from fibnim.language.written_rule import WrittenRule
from fibnim.store import schema
from fibnim.store.prose import proof_text
from fibnim.store.replaying import read_stored_statement
from fibnim.writing import CERTIFICATE

_SUBJECTS = {EveryFactor.title: "every factor", NoRule.title: "no rule"}


def folder_files(results: Sequence[Result], folder: str) -> tuple[dict[str, str], list[str]]:
    """The files, none if nothing was settled, and notes on what they hold."""
    store, stored, left_out = _Store(), [], []
    for result in results:
        before = len(store.theorems)
        try:
            if (entry := store.result(result)) is not None:
                stored.append((result, entry))
        except InvalidInput as error:
            store.forget_from(before)
            left_out.append(f"{result.claim} at {result.where} is not stored: {error}.")
    if not stored:
        return {}, [*left_out, f"Nothing was written to {folder}: it holds only what is settled."]
    files = {
        "proof.md": proof_text(stored, list(store.places)),
        **_extra_files([*store.proofs, *(t for r in results for t in _theorems(r))]),
    }
    document = schema.StoredProofs(
        format=schema.FORMAT,
        kind=schema.KIND,
        sum="",
        files={name: digest(text) for name, text in sorted(files.items())},
        results=[entry for _, entry in stored],
        theorems=store.theorems,
    )
    document.sum = document.fresh_sum()
    note = (
        f"Stored {counted(len(stored), 'settled result')} in {folder}; `fibnim recheck` replays it."
    )
    return {**files, CERTIFICATE: _text(document)}, [*left_out, note]


def _text(document: schema.StoredProofs) -> str:
    """A line for each result and theorem."""

    def written(value: object) -> str:
        if isinstance(value, list):
            return "[" + ",".join(f"\n    {json.dumps(each)}" for each in value) + "\n  ]"
        return json.dumps(value)

    fields = msgspec.to_builtins(document).items()
    return "{\n" + ",\n".join(f'  "{key}": {written(value)}' for key, value in fields) + "\n}\n"


def _theorems(result: Result) -> list[Theorem]:
    return [each.grounds.theorem for each in result.evidence if isinstance(each.grounds, Proved)]


def _extra_files(theorems: Sequence[Theorem]) -> dict[str, str]:
    """A method may have files of its own, for another program to check."""
    by_method = defaultdict(list)
    for theorem in dict.fromkeys(theorems):
        by_method[theorem.certificate.method].append(theorem)
    files: dict[str, str] = {}
    for method, its_own in by_method.items():
        if write := getattr(schema.storage_of(method), "files", None):
            files |= write(its_own)
    return files


class _Store:
    def __init__(self) -> None:
        self.theorems: list[schema.StoredTheorem] = []
        self.places: dict[Theorem, int] = {}
        self.proofs: list[Theorem] = []
        self._by_text: dict[bytes, int] = {}
        self._regularity: dict[Rule, Theorem] = {}

    def forget_from(self, place: int) -> None:
        del self.theorems[place:]
        self.places = {theorem: at for theorem, at in self.places.items() if at < place}
        self._by_text = {text: at for text, at in self._by_text.items() if at < place}

    def result(self, result: Result) -> schema.StoredResult | None:
        entry = schema.StoredResult(
            claim=result.claim,
            about=result.about,
            subject=_SUBJECTS.get(result.where, "one rule"),  # type: ignore[arg-type]
        )
        if isinstance(grounds := result.decisive.grounds, Refuted):
            entry.refutation = self._refutation(grounds.refutation)
        elif theorems := _theorems(result):
            # A proof that `recheck` can replay with no other program comes first.
            best = min(theorems, key=lambda each: (each.certificate.method == "lean", each.scope))
            entry.theorem = self._theorem(best)
        else:
            return None
        if len(msgspec.json.encode(entry)) + sum(map(len, self._by_text)) > limits.PROOF_BYTES // 2:
            raise LimitExceeded("the folder would pass its limit; store this claim by itself")
        return entry

    def _theorem(self, theorem: Theorem) -> int:
        if theorem in self.places:
            return self.places[theorem]
        goal = theorem.goal
        entry = schema.StoredTheorem(
            name=goal.name,
            statement=_statement(goal.statement),
            under=self._rule(goal.rule),
            every_factor=goal.every_factor,
            proof=self._proof(theorem),
        )
        # A lemma that came back from a worker is another object, with the same content.
        text = msgspec.json.encode(entry)
        if text not in self._by_text:
            self._by_text[text] = self.places[theorem] = len(self.theorems)
            self.theorems.append(entry)
        return self._by_text[text]

    def _proof(self, theorem: Theorem) -> schema.StoredProof:
        method = theorem.certificate.method
        self.proofs.append(theorem)
        return schema.StoredProof(
            method=method,
            lemmas=list(map(self._theorem, theorem.lemmas)),
            certificate=schema.storage_of(method).to_document(theorem.certificate),
        )

    def _refutation(self, found: Refutation) -> schema.StoredRefutation:
        return schema.StoredRefutation(
            statement=_statement(found.statement),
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


def _statement(statement: Statement) -> schema.StoredStatement:
    stored = schema.StoredStatement(
        holds=text_of(statement.holds),
        given=None if statement.given == TRUE else text_of(statement.given),
        ranges={
            v.name: (decimal(v.low), None if v.high is None else decimal(v.high))
            for v in statement.variables
        },
        definitions=statement.definitions,
    )
    # What cannot be read back is of no use to `recheck`.
    read_stored_statement(stored)
    return stored
