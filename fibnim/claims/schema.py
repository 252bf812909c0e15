"""The tables of a claim file as types, and what to say of one that does not fit."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

import msgspec

from fibnim.errors import InvalidInput
from fibnim.reading import did_you_mean, quoted

Text = Annotated[str, msgspec.Meta(pattern=r"\A[^\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]*\Z")]


class _Schema(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class ProofEntry(_Schema, frozen=True):
    use: list[Text]
    let: dict[Text, Text] = {}
    induct: Text | None = None
    certificate: bool = False


class ClaimEntry(_Schema, frozen=True):
    name: Text = ""
    about: Text = ""
    given: Text | None = None
    holds: Text | None = None
    range: dict[str, Any] = {}
    numeration: Text | None = None
    expect: Text = "sampled"
    refuted_when: Text | None = None
    factors: int | str | list[int | str] | None = None
    uses: Text | list[Text] = []
    induct: Text | None = None
    proof: ProofEntry | None = None


class CatalogueEntry(ClaimEntry, frozen=True):
    engine: str | None = None


class ClaimFileTables(_Schema, frozen=True):
    format: Any = None
    define: dict[str, Any] = {}
    game: list[dict[str, Any]] = []
    claim: list[dict[str, Any]] = []


_REMEDIES = {
    "define": 'write the line [define], then lines like "double(n)" = "2*n"',
    "game": "it has no games; start each with the line [[game]]",
    "claim": "it has no claims; start each with the line [[claim]]",
    "range": 'write its ranges as range = { n = "1..100" }',
    "factors": 'write its factors as factors = [2, "5/2", "3..8"]',
    "uses": 'write its lemmas as uses = ["an-earlier-claim"]',
    "proof": 'write its proof as proof.use = ["pair_rule(heap, cap)"]',
}
_Table = TypeVar("_Table", bound=_Schema)


def converted(table: Mapping[str, object], kind: type[_Table]) -> _Table:
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        cause = str(error)
    known = kind.__struct_fields__
    if (stray := next((key for key in table if key not in known), None)) is not None:
        hint = did_you_mean(stray, known) or f"; the keys here are {', '.join(known)}"
        raise InvalidInput(f"there is no key {quoted(stray)}{hint}")
    key = re.findall(r"`\$\.(\w+)", cause)[-1]
    if "matching regex" in cause:
        raise InvalidInput(f"{key} holds a control character; remove it")
    raise InvalidInput(_REMEDIES.get(key, f"{key} must be text; put it in quotes"))
