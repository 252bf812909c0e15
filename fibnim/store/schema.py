"""The layout of a proof folder's `certificate.json`. A change here needs a new format version."""

import json
from importlib import import_module
from types import ModuleType
from typing import Any, Literal

import msgspec

from fibnim.digests import digest

FORMAT = 1
KIND = "fibnim proofs"


class _Record(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    pass


class StoredStatement(_Record, kw_only=True):
    """Texts in the claim language. Every variable has its range; an open one has no end."""

    holds: str
    given: str | None = None
    ranges: dict[str, tuple[str, str | None]] = {}
    definitions: list[str] = []


class StoredRule(_Record, kw_only=True):
    """A factor, or a written rule with the place of the theorem that it is regular, if it is."""

    factor: str | None = None
    rule: str | None = None
    regular_by: int | None = None


class StoredProof(_Record, kw_only=True):
    """`lemmas` are places in the list of theorems."""

    method: str
    certificate: Any
    lemmas: list[int] = []


class StoredTheorem(_Record, kw_only=True):
    name: str
    statement: StoredStatement
    under: StoredRule
    proof: StoredProof
    every_factor: bool = False


class StoredRefutation(_Record, kw_only=True):
    """`proof` shows that the witness fails, where that cannot be evaluated."""

    statement: StoredStatement
    under: StoredRule
    witness: dict[str, str]
    by_theorem: bool = False
    proof: StoredProof | None = None


class StoredResult(_Record, kw_only=True):
    """It has a `refutation`, or the place of its `theorem`."""

    claim: str
    subject: Literal["one rule", "every factor", "no rule"]
    about: str = ""
    theorem: int | None = None
    refutation: StoredRefutation | None = None


class StoredProofs(_Record, kw_only=True):
    """Each theorem comes after those that it rests on. `files` has the digest of each other file.

    `sum` shows a change that leaves a true claim. It guards against accidents, not forgery.
    """

    format: int
    kind: str
    sum: str
    files: dict[str, str]
    results: list[StoredResult]
    theorems: list[StoredTheorem]

    def fresh_sum(self) -> str:
        content = msgspec.to_builtins([self.files, self.results, self.theorems])
        return digest(json.dumps(content, sort_keys=True))


def storage_of(method: str) -> ModuleType:
    """The module that writes, reads and explains one of the kernel's kinds of certificate."""
    return import_module(f"fibnim.store.{method}")
