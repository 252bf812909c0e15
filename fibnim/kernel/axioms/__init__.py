"""The axioms of proofs by induction, read from the files beside this one."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache, partial
from importlib.resources import files
from types import MappingProxyType
from typing import Any

from fibnim.kernel.induction.proof import Definition, Fact
from fibnim.kernel.theorem import Scope
from fibnim.language.parser import Vocabulary, parse
from fibnim.language.tree import Kind, Tree, substitute


@cache
def definitions() -> Mapping[str, Definition]:
    read = (
        Definition(read_fact(head, entry), Scope[entry["scope"].upper()], entry.get("needs"))
        for head, entry in read_table(__name__, "definitions.toml").items()
    )
    return MappingProxyType({definition.fact.name: definition for definition in read})


@cache
def prerequisites() -> Mapping[str, Fact]:
    read = (read_fact(*item) for item in read_table(__name__, "prerequisites.toml").items())
    return MappingProxyType({fact.name: fact for fact in read})


def read_table(package: str, *path: str) -> dict[str, Any]:
    return tomllib.loads(files(package).joinpath(*path).read_text(encoding="utf-8"))


def read_fact(head: str, entry: Mapping[str, Any]) -> Fact:
    name, *names = re.findall(r"\w+", head)
    return Fact(
        name,
        tuple(names),
        read_tree(entry.get("given", "True"), entry, Kind.TRUTH),
        read_tree(entry["holds"], entry, Kind.TRUTH),
        entry.get("about", ""),
        tuple(tuple(read_tree(term, entry) for term in terms) for terms in entry.get("on", [])),
    )


def read_tree(
    text: str, entry: Mapping[str, Any], kind: Kind | None = None, theory: Vocabulary | None = None
) -> Tree:
    """The entry's `let` names some terms."""
    read = partial(parse, helpers=True, theory=theory)
    return substitute(read(text, kind), {name: read(t) for name, t in entry.get("let", {}).items()})
