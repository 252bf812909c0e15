"""Claim files: TOML with a format version and a list of claims. The catalogue is one."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from os import PathLike

from fibnim import limits
from fibnim.claims.claim import Claim
from fibnim.claims.verdicts import SUPPORT, Verdict
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.language.functions import Kind
from fibnim.language.statement import read_expression, read_span, read_statement
from fibnim.language.tree import Tree, free_names
from fibnim.reading import did_you_mean, quoted, read_factors, read_text

FORMAT = 1
_KEYS = ("name", "about", "given", "holds", "range", "expect", "refuted_when", "factors")
# Text pasted from a page or a word processor has these for spaces.
_WIDE_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u3000]")
_LONG_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){50}""")


def read_claim_file(path: str | PathLike[str]) -> tuple[Claim, ...]:
    text = read_text(path)
    try:
        return read_claims(text)
    except InvalidInput as error:
        raise type(error)(f"{path}: {error}") from None


@cache
def catalogue() -> tuple[Claim, ...]:
    return read_claims((files("fibnim.claims") / "catalogue.toml").read_text(encoding="utf-8"))


def catalogue_claim(name: str) -> Claim:
    names = {claim.name: claim for claim in catalogue()}
    if name not in names:
        hint = did_you_mean(str(name), names) or f"; the claims are {', '.join(names)}"
        raise InvalidInput(f"there is no claim {quoted(name)}{hint}")
    return names[name]


def read_claims(text: str) -> tuple[Claim, ...]:
    if not text.strip():
        raise InvalidInput("it is empty; docs/claims.md shows the layout")
    document = _read_toml(_WIDE_SPACE.sub(" ", text))
    _require_known_keys(document, ("format", "claim"))
    version = document.get("format")
    if version is None:
        raise InvalidInput(f"it has no format version; start it with the line `format = {FORMAT}`")
    if version not in (FORMAT, str(FORMAT)) or isinstance(version, bool):
        raise InvalidInput(
            f"its format is {quoted(version)}, and this fibnim reads `format = {FORMAT}`; "
            "correct the line, or upgrade fibnim"
        )
    entries = document.get("claim")
    if not isinstance(entries, list) or not entries:
        raise InvalidInput("it has no claims; start each with the line [[claim]]")
    if len(entries) > limits.FILE_CLAIMS:
        raise LimitExceeded(f"a file holds at most {limits.FILE_CLAIMS:,} claims; split it")
    claims: dict[str, Claim] = {}
    for place, entry in enumerate(entries, 1):
        if not isinstance(entry, dict):
            raise InvalidInput("it has no claims; start each with the line [[claim]]")
        try:
            claim = _read_claim(entry)
        except InvalidInput as error:
            kind = LimitExceeded if isinstance(error, LimitExceeded) else InvalidInput
            which = quoted(entry["name"]) if entry.get("name") else place
            raise kind(f"claim {which}: {error}") from None
        if claim.name in claims:
            raise InvalidInput(f"two claims are named {quoted(claim.name)}; rename one")
        claims[claim.name] = claim
    return tuple(claims.values())


def read_expectation(value: object, allowed: tuple[Verdict, ...]) -> Verdict:
    names = [verdict.value for verdict in allowed]
    value = value.strip().lower() if isinstance(value, str) else value
    if value not in names:
        hint = did_you_mean(quoted(value).strip("'"), names) or f"; use one of {', '.join(names)}"
        raise InvalidInput(f"{quoted(value)} is no verdict to expect{hint}")
    return Verdict(str(value))


def _read_toml(text: str) -> dict[str, object]:
    if dotted := _LONG_KEY.search(text):
        # tomllib takes quadratic time over such a key.
        raise InvalidInput(f"the key {quoted(dotted[0])} has too many parts; it is no claim file")
    try:
        # Decimals stay text, so that the factor 2.3 is read exactly.
        return tomllib.loads(text, parse_float=str)
    except (ValueError, RecursionError) as error:
        curly = re.search("=\\s*[\u201c\u201d\u2018\u2019]", text)
        hint = "use straight quotes" if curly else "docs/claims.md shows the layout"
        cause = "it nests too deep" if isinstance(error, RecursionError) else str(error)[:200]
        if place := re.search(r"\(at line ([0-9]+),", cause):
            cause += ", in " + quoted(text.split("\n")[int(place[1]) - 1].strip())
        raise InvalidInput(f"it is not valid TOML: {cause}; {hint}") from None


def _read_claim(entry: Mapping[str, object]) -> Claim:
    _require_known_keys(entry, _KEYS)
    name, holds = (_text(entry, key) for key in ("name", "holds"))
    if not name or not name.strip() or holds is None:
        raise InvalidInput('it needs the lines name = "..." and holds = "..."')
    ranges = entry.get("range", {})
    if not isinstance(ranges, dict):
        raise InvalidInput('write its ranges as range = { n = "1..100" }')
    spans = {variable: read_span(span, variable) for variable, span in ranges.items()}
    factors = None if "factors" not in entry else tuple(read_factors(entry["factors"]))
    if factors == ():
        raise InvalidInput("its list of factors is empty; list some, or drop the line")
    return Claim(
        name=" ".join(name.split()),
        about=" ".join((_text(entry, "about") or "").split()),
        statement=read_statement(holds, _text(entry, "given"), spans),
        expect=read_expectation(entry.get("expect", "sampled"), (*SUPPORT, Verdict.REFUTED)),
        refuted_when=_read_condition(_text(entry, "refuted_when")),
        factors=factors,
    )


def _read_condition(text: str | None) -> Tree | None:
    if text is None:
        return None
    tree = read_expression(text, Kind.TRUTH)
    if names := free_names(tree):
        raise InvalidInput(f"refuted_when is about the factor, and cannot use {names[0]}")
    return tree


def _text(entry: Mapping[str, object], key: str) -> str | None:
    value = entry.get(key)
    if value is None:
        return None
    if not isinstance(value, str):
        raise InvalidInput(f"{key} must be text; put it in quotes")
    if re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]", value):
        raise InvalidInput(f"{key} holds a control character; remove it")
    return value


def _require_known_keys(table: Mapping[str, object], known: tuple[str, ...]) -> None:
    for key in table:
        if key not in known:
            hint = did_you_mean(key, known) or f"; the keys here are {', '.join(known)}"
            raise InvalidInput(f"there is no key {quoted(key)}{hint}")
