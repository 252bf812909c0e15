"""The layout of a proof folder's `certificate.json`. A change here needs a new format version."""

import json
from collections.abc import Mapping
from typing import Any, Final, Literal

import msgspec

from fibnim.digests import digest
from fibnim.language.game import GameEntry

FORMAT: Final = 2
KIND: Final = "fibnim proofs"
CLAIM_FILE = "claims.toml"
"""A folder may hold one to carry on from. It is there to be edited, and is never checked."""

StoredSubject = Literal["one rule", "every factor", "no rule"]


class Record(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    pass


class StoredStatement(Record, kw_only=True):
    """Texts in the claim language. Every variable has its range; an open one has no end."""

    holds: str
    given: str | None = None
    ranges: dict[str, tuple[str, str | None]] = {}
    definitions: list[str] = []
    games: list[GameEntry] = []
    numeration: str | None = None


class StoredRule(Record, kw_only=True):
    """A factor, or a written rule with the place of the theorem that it is regular, if it is."""

    factor: str | None = None
    rule: str | None = None
    regular_by: int | None = None


class StoredProof(Record, kw_only=True):
    """`lemmas` are places in the list of theorems."""

    method: str
    certificate: Any
    lemmas: list[int] = []


class StoredTheorem(Record, kw_only=True):
    name: str
    statement: StoredStatement
    under: StoredRule
    proof: StoredProof
    every_factor: bool = False


class StoredRefutation(Record, kw_only=True):
    """`proof` shows that the witness fails, where that cannot be evaluated."""

    statement: StoredStatement
    under: StoredRule
    witness: dict[str, str]
    by_theorem: bool = False
    proof: StoredProof | None = None


class StoredResult(Record, kw_only=True):
    """It has a `refutation`, or the place of its `theorem`.

    `source` tells its claim file from others. `lean` is what its Lean modules are made from.
    """

    claim: str
    subject: StoredSubject
    about: str = ""
    source: str | None = None
    theorem: int | None = None
    refutation: StoredRefutation | None = None
    lean: StoredProof | None = None


class StoredProofs(Record, kw_only=True):
    """Each theorem comes after those that it rests on. `files` has the digest of each other file.

    A factor's certificate also gives its recurrence. `unsettled` names the run's other claims.
    """

    format: Literal[1, 2]
    kind: Literal["fibnim proofs"]
    sum: str
    factor: str | None = None
    lag: int | None = None
    start: int | None = None
    interval: tuple[str, str] | None = None
    files: dict[str, str]
    unsettled: list[str] = []
    results: list[StoredResult]
    theorems: list[StoredTheorem]


def sum_of(document: Mapping[str, object]) -> str:
    """It shows a change that leaves a true claim. It guards against accidents, not forgery."""
    content: object = {key: value for key, value in document.items() if key != "sum"}
    if document["format"] == 1:
        content = [document[key] for key in ("files", "results", "theorems")]
    return digest(json.dumps(content, sort_keys=True))
