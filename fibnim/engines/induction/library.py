"""Loading the lemmas and the catalogue's written proofs. A mistake in one only gets it refused."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain
from types import MappingProxyType
from typing import Any

from fibnim.claims.claim import Claim
from fibnim.claims.files import catalogue
from fibnim.errors import InvalidInput
from fibnim.games.caps import Rule
from fibnim.kernel.axioms import definitions, read_fact, read_table, read_tree
from fibnim.kernel.induction.checker import Library
from fibnim.kernel.induction.proof import THIS_RULE, Fact, Lemma, Proof, Use
from fibnim.kernel.theorem import Scope
from fibnim.language.functions import FUNCTIONS
from fibnim.language.game import GameFunction
from fibnim.language.model import Model
from fibnim.language.statement import Statement
from fibnim.language.syntax import read_syntax
from fibnim.language.theory import Theory
from fibnim.language.tree import (
    Apply,
    Function,
    Kind,
    Name,
    Number,
    apply,
    functions_of,
    substitute,
    walk,
)
from fibnim.reading import quoted

_LEMMA_FILES = ("numerals", "arithmetic", "play", "factors", "grundy")


@cache
def lemmas() -> Mapping[str, Lemma]:
    """Statements and their proofs, as they are written. None has been checked."""
    tables = (read_table(__package__, "written", f"{name}.toml") for name in _LEMMA_FILES)
    return MappingProxyType({n: lemma for t in tables for n, lemma in read_lemmas(t).items()})


def new_library() -> Library:
    """Keep one for a whole run, so that each lemma is checked once."""
    return Library(lemmas())


def read_lemmas(table: Mapping[str, Any]) -> dict[str, Lemma]:
    read = (Lemma(read_fact(head, entry), read_proof(entry)) for head, entry in table.items())
    return {lemma.fact.name: lemma for lemma in read}


def read_proof(entry: Mapping[str, Any], theory: Theory | None = None) -> Proof:
    measure = (read_tree(entry["induct"], entry, theory=theory),) if entry.get("induct") else ()
    why = " ".join(entry.get("why", "").split())
    return Proof(tuple(_use(text, entry, theory) for text in entry["use"]), measure, why=why)


def _use(text: str, entry: Mapping[str, Any], theory: Theory | None) -> Use:
    """`name(arguments)`, perhaps followed by `when condition`."""
    head, _, when = text.partition(" when ")
    match read_syntax(head)[1]:
        case ast.Call(ast.Name(name), listed, []):
            args = tuple(read_tree(ast.unparse(arg), entry, theory=theory) for arg in listed)
            return Use(name, args, read_tree(when or "True", entry, Kind.TRUTH, theory))
    raise InvalidInput(f"cannot read {quoted(text)}; write a use such as pair_rule(n, q)")


@dataclass(frozen=True)
class WrittenProof:
    """With `needs_certificate`, it may use the factor's value, lag and start."""

    statement: Statement
    proof: Proof
    needs_certificate: bool

    def for_spelling(self, statement: Statement, rule: Rule) -> Proof:
        """The proof, for a statement that means the same under `rule`."""
        uses = self.proof.uses
        if statement.key != self.statement.key:
            parts = walk(self.statement.given, self.statement.holds)
            replies = (node for node in parts if isinstance(node, Apply) and node.op == "reply")
            takes = dict.fromkeys([(Number(1),), *(reply.args for reply in replies)])
            uses += tuple(Use(THIS_RULE, take) for take in takes)
        names = {old: Name(new) for old, new in statement.names_from(self.statement, rule).items()}
        renamed = partial(substitute, values=names)
        uses = tuple(Use(u.name, tuple(map(renamed, u.args)), renamed(u.when)) for u in uses)
        proof = replace(self.proof, uses=uses, measure=tuple(map(renamed, self.proof.measure)))
        if not self.needs_certificate or rule.factor is None:
            return proof
        recurrence = Model(rule).recurrence()
        return with_certificate(proof, recurrence.lag, recurrence.start)


def own_proof(claim: Claim) -> WrittenProof | None:
    """The one under its `proof` key. It may call whatever the claim does."""
    if claim.proof is None:
        return None
    used = functions_of(claim.statement.given, claim.statement.holds)
    named = {f.name: f for f in used if type(f) in (Function, GameFunction)}
    try:
        proof = read_proof(claim.proof, Theory({**FUNCTIONS, **named}) if named else None)
    except InvalidInput as error:
        raise type(error)(f"the proof of {quoted(claim.name)}: {error}") from None
    return WrittenProof(claim.statement, proof, bool(claim.proof.get("certificate")))


def written_proof(statement: Statement, rule: Rule | None = None) -> WrittenProof | None:
    """A proof belongs to a meaning, whatever the claim is called and however it is spelt."""
    alike = [c for c in catalogue() if c.proof and len(c.statement.names) == len(statement.names)]
    same = (claim for claim in alike if claim.statement.key == statement.key)
    here = (c for c in alike if rule and c.statement.key_at(rule) == statement.key_at(rule))
    return next(map(own_proof, chain(same, here)), None)


def fact_named(name: str) -> Fact:
    return (definitions().get(name) or lemmas()[name]).fact


def facts_within(scope: Scope) -> list[Fact]:
    """The definitions and lemmas that the automatic search may try for that many rules."""
    facts = map(fact_named, [*definitions(), *lemmas()])
    return [fact for fact in facts if fact.on and scope_of(fact.name) <= scope]


@cache
def scope_of(name: str) -> Scope:
    """A forecast, with no solver, of the scope that the checker will find."""
    if name in definitions():
        return definitions()[name].scope
    cited = lemmas()[name].proof.uses if name in lemmas() else ()
    return max((scope_of(use.name) for use in cited), default=Scope.ARITHMETIC)


def require_window_lemma() -> tuple[str, ...]:
    """Prove that a checked window holds for all n, at every real factor. Names the solvers."""
    library = new_library()
    library.lemma("factor_is_regular")
    return library.lemma("certificate_is_sound").checkers


def with_certificate(proof: Proof, lag: int, start: int) -> Proof:
    """`proof`, knowing the factor, and that its lag and start are these. The checker recomputes."""
    first = start - 1
    window = [apply("==", apply("source", k), k + 1 - lag) for k in (first, first + lag)]
    before = [apply(">", apply("source", first - 1), first - lag)] if first else []
    uses = Use(THIS_RULE, (Number(1),)), Use("certificate_is_sound", (Number(first), Number(lag)))
    return replace(proof, uses=(*proof.uses, *uses), computed=(*proof.computed, *window, *before))
