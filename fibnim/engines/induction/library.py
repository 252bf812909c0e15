"""Loading the definitions and the written proofs. A mistake in a proof only gets it refused."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import Any

from fibnim.kernel.induction.checker import Checker
from fibnim.kernel.induction.proof import (
    HYPOTHESIS,
    THIS_RULE,
    Definition,
    Fact,
    Lemma,
    Proof,
    Scope,
    Use,
)
from fibnim.language.functions import Kind
from fibnim.language.parser import parse
from fibnim.language.statement import Statement, read_statement
from fibnim.language.tree import Name, Number, Tree, apply, children, substitute

_LEMMA_FILES = ("numerals", "play", "factors")


@dataclass(frozen=True)
class WrittenProof:
    statement: Statement
    proof: Proof
    needs_certificate: bool

    def renamed_for(self, statement: Statement) -> Proof:
        names = {old: Name(new) for old, new in statement.names_from(self.statement).items()}
        uses = (
            replace(use, args=tuple(substitute(arg, names) for arg in use.args))
            for use in self.proof.uses
        )
        return replace(self.proof, uses=tuple(uses))


@cache
def definitions() -> dict[str, Definition]:
    read = (
        Definition(_fact(head, entry), Scope[entry["scope"].upper()], entry.get("needs"))
        for head, entry in _table("definitions", "kernel/axioms").items()
    )
    return {definition.fact.name: definition for definition in read}


@cache
def lemmas() -> dict[str, Lemma]:
    return read_lemmas(
        {head: entry for name in _LEMMA_FILES for head, entry in _table(f"written/{name}").items()}
    )


def read_lemmas(table: Mapping[str, Any]) -> dict[str, Lemma]:
    read = (Lemma(_fact(head, entry), _proof(entry)) for head, entry in table.items())
    return {lemma.fact.name: lemma for lemma in read}


@cache
def _written_proofs() -> dict[object, WrittenProof]:
    read = (
        WrittenProof(
            read_statement(entry["holds"], entry.get("given")),
            _proof(entry),
            entry.get("certificate", False),
        )
        for entry in _table("written/claims").values()
    )
    return {written.statement.key: written for written in read}


def written_proof(statement: Statement) -> WrittenProof | None:
    """A proof belongs to a statement, whatever the claim is called."""
    return _written_proofs().get(statement.key)


def facts_within(scope: Scope) -> list[Fact]:
    """The definitions and lemmas that the automatic search may try for that many rules."""
    everything = definitions() | lemmas()
    return [e.fact for name, e in everything.items() if e.fact.on and _scope_of(name) <= scope]


@cache
def _scope_of(name: str) -> Scope:
    """A forecast, with no solver, of the scope that the checker will find."""
    if name in definitions():
        return definitions()[name].scope
    cited = (use.name for use in lemmas()[name].proof.uses if use.name != HYPOTHESIS)
    return max(map(_scope_of, cited), default=Scope.ARITHMETIC)


@cache
def checker() -> Checker:
    """One checker for the process, so that each lemma is checked once a run."""
    return Checker(definitions(), lemmas())


def require_window_lemma() -> tuple[str, ...]:
    """Prove that a checked window holds for all n, at every real factor. Names the solvers."""
    checker().lemma("factor_is_regular")
    return checker().lemma("certificate_is_sound").checkers


def with_certificate(proof: Proof, lag: int, start: int) -> Proof:
    """`proof`, knowing the factor, and that its lag and start are these. The checker recomputes."""
    first = start - 1
    window = [apply("==", apply("source", k), k + 1 - lag) for k in (first, first + lag)]
    before = [apply(">", apply("source", first - 1), first - lag)] if first else []
    uses = Use(THIS_RULE, (Number(1),)), Use("certificate_is_sound", (Number(first), Number(lag)))
    return replace(proof, uses=(*proof.uses, *uses), computed=(*proof.computed, *window, *before))


def _table(name: str, folder: str = "engines/induction") -> dict[str, Any]:
    path = files("fibnim").joinpath(*f"{folder}/{name}.toml".split("/"))
    return tomllib.loads(path.read_text(encoding="utf-8"))


def _tree(text: str, entry: Mapping[str, Any], kind: Kind | None = None) -> Tree:
    named = {name: parse(term, helpers=True) for name, term in entry.get("let", {}).items()}
    return substitute(parse(text, kind, helpers=True), named)


def _fact(head: str, entry: Mapping[str, Any]) -> Fact:
    name, *names = re.findall(r"\w+", head)
    return Fact(
        name,
        tuple(names),
        _tree(entry.get("given", "True"), entry, Kind.TRUTH),
        _tree(entry["holds"], entry, Kind.TRUTH),
        entry.get("about", ""),
        tuple(tuple(_tree(term, entry) for term in terms) for terms in entry.get("on", [])),
    )


def _proof(entry: Mapping[str, Any]) -> Proof:
    measure = _tree(entry["induct"], entry) if "induct" in entry else None
    why = " ".join(entry.get("why", "").split())
    return Proof(tuple(_use(text, entry) for text in entry["use"]), measure, why=why)


def _use(text: str, entry: Mapping[str, Any]) -> Use:
    """`name(arguments)`, perhaps followed by `when condition`."""
    call, _, when = text.partition(" when ")
    name, _, inside = call.removesuffix(")").partition("(")
    # The one function that takes any number of arguments serves to split the list.
    args = children(_tree(f"nim_wins({inside})", entry)) if inside else ()
    return Use(name, args, _tree(when or "True", entry, Kind.TRUTH))
