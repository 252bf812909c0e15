"""Claim files: TOML with a format version, definitions, games and claims. The catalogue is one."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from itertools import islice
from os import PathLike
from typing import Any

from fibnim import limits
from fibnim.claims import theories
from fibnim.claims.claim import Claim
from fibnim.claims.verdicts import SUPPORT, Verdict
from fibnim.errors import InvalidInput, LimitExceeded, located
from fibnim.language.functions import Kind
from fibnim.language.statement import read_expression, read_span, read_statement
from fibnim.language.theory import PRELUDE, Theory
from fibnim.language.tree import Tree, free_names
from fibnim.reading import did_you_mean, printable, quoted, read_factors, read_text

FORMAT = 1
_KEYS = (
    "name",
    "about",
    "given",
    "holds",
    "range",
    "expect",
    "refuted_when",
    "factors",
    "uses",
    "induct",
)
# Text pasted from a page or a word processor has these for spaces.
_WIDE_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u3000]")
_LONG_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){50}""")


def read_claim_file(path: str | PathLike[str], theory: Theory = PRELUDE) -> tuple[Claim, ...]:
    text = read_text(path)
    with located(printable(path)):
        return read_claims(text, theory, origin=printable(path))


def read_theory(path: str | PathLike[str]) -> Theory:
    """A file's definitions and games."""
    text = read_text(path)
    with located(printable(path)):
        return theory_in(text)


def theory_in(text: str, theory: Theory = PRELUDE) -> Theory:
    return _Document.read(text).theory(theory)


@cache
def catalogue() -> tuple[Claim, ...]:
    text = (files("fibnim.claims") / "catalogue.toml").read_text(encoding="utf-8")
    return read_claims(text, built_in=True)


def catalogue_claim(name: str) -> Claim:
    names = {claim.name: claim for claim in catalogue()}
    if name not in names:
        hint = did_you_mean(str(name), names) or f"; the claims are {', '.join(names)}"
        raise InvalidInput(f"there is no claim {quoted(name)}{hint}")
    return names[name]


def read_claims(
    text: str, theory: Theory = PRELUDE, *, origin: str | None = None, built_in: bool = False
) -> tuple[Claim, ...]:
    document = _Document.read(text)
    theory, entries = document.theory(theory), document.entries("claim")
    if not entries:
        raise InvalidInput("it has no claims; start each with the line [[claim]]")
    if len(entries) > limits.FILE_CLAIMS:
        raise LimitExceeded(f"a file holds at most {limits.FILE_CLAIMS:,} claims; split it")
    claims: dict[str, Claim] = {}
    for where, entry in entries:
        ours = {key: entry.pop(key) for key in ("proof", "engine") if built_in and key in entry}
        with located(where):
            claim = _read_claim(entry, theory, list(claims))
            if claim.name in claims:
                raise InvalidInput(f"two claims are named {quoted(claim.name)}; rename one")
        claims[claim.name] = replace(claim, origin=origin, built_in=built_in, **ours)
    return tuple(claims.values())


@dataclass(frozen=True)
class _Document:
    text: str
    table: dict[str, Any]

    @classmethod
    def read(cls, text: str) -> "_Document":
        if not text.strip():
            raise InvalidInput("it is empty; docs/claims.md shows the layout")
        text = _WIDE_SPACE.sub(" ", text)
        table = _read_toml(text)
        _require_known_keys(table, ("format", "claim", "define", "game"))
        version = table.get("format")
        if version is None:
            raise InvalidInput(
                f"it has no format version; start it with the line `format = {FORMAT}`"
            )
        if version not in (FORMAT, str(FORMAT)) or isinstance(version, bool):
            raise InvalidInput(
                f"its format is {quoted(version)}, and this fibnim reads `format = {FORMAT}`; "
                "correct the line, or upgrade fibnim"
            )
        return cls(text, table)

    def theory(self, base: Theory) -> Theory:
        written = self.table.get("define", {})
        if not isinstance(written, dict):
            raise InvalidInput('write the line [define], then lines like "double(n)" = "2*n"')
        additions = [theories.game(entry, where) for where, entry in self.entries("game")]
        for head, text in islice(written.items(), limits.DEFINITIONS + 1):
            lines = self._lines(rf"""["']?{re.escape(head)}["']?[ \t]*=""")
            where = _where(f"the definition {quoted(head)}", lines[:1])
            additions.append(theories.definition(head, text, where))
        return theories.extended(base, additions)

    def entries(self, kind: str) -> list[tuple[str, dict[str, Any]]]:
        """Each `[[kind]]` table, with words that say where it is."""
        tables = self.table.get(kind, [])
        if not isinstance(tables, list) or not all(isinstance(each, dict) for each in tables):
            raise InvalidInput(f"it has no {kind}s; start each with the line [[{kind}]]")
        lines = self._lines(rf"\[\[[ \t]*{kind}[ \t]*\]\]")
        lines = lines if len(lines) == len(tables) else []
        found = []
        for place, entry in enumerate(tables):
            which = quoted(entry["name"]) if entry.get("name") else place + 1
            found.append((_where(f"{kind} {which}", lines[place : place + 1]), entry))
        return found

    def _lines(self, start: str) -> list[int]:
        """The numbers of the lines that start so. TOML's reader keeps none."""
        begins = re.compile(start).match
        return [n for n, line in enumerate(self.text.split("\n"), 1) if begins(line.lstrip())]


def _where(what: str, lines: Sequence[int]) -> str:
    return "".join(f"line {line}, " for line in lines) + what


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


def _read_claim(entry: Mapping[str, object], theory: Theory, earlier: Sequence[str]) -> Claim:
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
    statement = read_statement(holds, _text(entry, "given"), spans, theory)
    return Claim(
        name=" ".join(name.split()),
        about=" ".join((_text(entry, "about") or "").split()),
        statement=statement,
        expect=read_expectation(entry.get("expect", "sampled"), (*SUPPORT, Verdict.REFUTED)),
        refuted_when=_read_condition(_text(entry, "refuted_when"), theory),
        factors=factors,
        uses=_read_lemmas(entry.get("uses", []), earlier),
        induct=_read_measure(_text(entry, "induct"), statement.names, theory),
    )


def _read_lemmas(value: object, earlier: Sequence[str]) -> tuple[str, ...]:
    names = value if isinstance(value, list) else [value]
    if not all(isinstance(name, str) for name in names):
        raise InvalidInput('write its lemmas as uses = ["an-earlier-claim"]')
    cited = tuple(" ".join(str(name).split()) for name in names)
    for name in cited:
        if name not in earlier:
            hint = did_you_mean(name, earlier) or "; state the lemma above this claim"
            raise InvalidInput(f"it uses {quoted(name)}, which is no earlier claim{hint}")
    return cited


def _read_measure(text: str | None, names: Sequence[str], theory: Theory) -> Tree | None:
    if text is None:
        return None
    tree = read_expression(text, Kind.INTEGER, theory)
    if not free_names(tree) or set(free_names(tree)) - set(names):
        raise InvalidInput(
            f"induct is {quoted(text)}; name one of its variables ({', '.join(names) or 'none'})"
        )
    return tree


def _read_condition(text: str | None, theory: Theory) -> Tree | None:
    if text is None:
        return None
    tree = read_expression(text, Kind.TRUTH, theory)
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
