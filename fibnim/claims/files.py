"""Claim files: TOML with a format version, definitions, games and claims. The catalogue is one."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec

from fibnim import limits
from fibnim.claims import theories
from fibnim.claims.claim import Claim
from fibnim.claims.commands import stating
from fibnim.claims.schema import CatalogueEntry, ClaimEntry, ClaimFileTables, converted
from fibnim.claims.verdicts import SUPPORT, Verdict
from fibnim.errors import InvalidInput, LimitExceeded, located
from fibnim.language.functions import Kind
from fibnim.language.statement import (
    Span,
    Statement,
    read_expression,
    read_spans,
    require_names,
    statement_of,
)
from fibnim.language.theory import PRELUDE, Theory
from fibnim.language.tree import TRUE, Tree, free_names
from fibnim.numerals.numeration import read_numeration
from fibnim.reading import did_you_mean, printable, quoted, read_factors, read_text, source_name

FORMAT = 1

_LAYOUT = (
    f"a claim file has the line format = {FORMAT}, and then for each claim the lines [[claim]], "
    'name = "..." and holds = "..."'
)
# Text pasted from a page or a word processor has these for spaces.
_WIDE_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u3000]")
# These reorder the text that follows them on a screen.
_REORDERING = re.compile("[\u202a-\u202e\u2066-\u2069]")
_LONG_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){50}""")


def read_claim_file(
    path: str | PathLike[str], theory: Theory = PRELUDE, ranges: Mapping[str, Span] | None = None
) -> tuple[Claim, ...]:
    text = read_text(path)
    with located(source_name(path)):
        return read_claims(text, theory, ranges, origin=printable(path))


def read_theory(path: str | PathLike[str]) -> Theory:
    """A file's definitions and games."""
    text = read_text(path)
    with located(source_name(path)):
        return theory_in(text)


def theory_in(text: str, theory: Theory = PRELUDE) -> Theory:
    return _ParsedFile.read(text).theory(theory)


@cache
def catalogue() -> tuple[Claim, ...]:
    text = Path(__file__).with_name("catalogue.toml").read_text(encoding="utf-8")
    return read_claims(text, built_in=True)


def catalogue_claim(name: str) -> Claim:
    names = {claim.name: claim for claim in catalogue()}
    if name not in names:
        hint = did_you_mean(str(name), names) or f"; the claims are {', '.join(names)}"
        raise InvalidInput(f"there is no claim {quoted(name)}{hint}")
    return names[name]


def read_claims(
    text: str,
    theory: Theory = PRELUDE,
    ranges: Mapping[str, Span] | None = None,
    *,
    origin: str | None = None,
    built_in: bool = False,
) -> tuple[Claim, ...]:
    """`ranges` replace the file's own, in each claim that has such a variable."""
    file = _ParsedFile.read(text)
    theory, tables = file.theory(theory), file.tables.claim
    if not tables:
        raise InvalidInput("it has no claims; start each with the line [[claim]]")
    if len(tables) > limits.FILE_CLAIMS:
        raise LimitExceeded(f"a file holds at most {limits.FILE_CLAIMS:,} claims; split it")
    claims: dict[str, Claim] = {}
    for where, table in file.placed("claim", tables):
        with located(where):
            entry = converted(table, CatalogueEntry if built_in else ClaimEntry)
            claim = _read_claim(entry, theory, ranges or {}, list(claims))
            if claim.name in claims:
                raise InvalidInput(f"two claims are named {quoted(claim.name)}; rename one")
        if origin is not None and claim.statement.entries:
            claim = replace(claim, stated=stating(claim.statement, ["--from", origin]))
        claims[claim.name] = replace(claim, origin=origin, built_in=built_in)
    return tuple(claims.values())


@dataclass(frozen=True)
class _ParsedFile:
    text: str
    tables: ClaimFileTables

    @classmethod
    def read(cls, text: str) -> "_ParsedFile":
        if not text.strip():
            raise InvalidInput(f"it is empty; {_LAYOUT}")
        text = _WIDE_SPACE.sub(" ", text)
        tables = converted(_read_toml(text), ClaimFileTables)
        if tables.format is None:
            raise InvalidInput(
                f"it has no format version; start it with the line `format = {FORMAT}`"
            )
        if tables.format not in (FORMAT, str(FORMAT)) or isinstance(tables.format, bool):
            raise InvalidInput(
                f"its format is {quoted(tables.format)}, and this fibnim reads "
                f"`format = {FORMAT}`; correct the line, or upgrade fibnim"
            )
        return cls(text, tables)

    def theory(self, base: Theory) -> Theory:
        games = self.placed("game", self.tables.game)
        additions = [theories.game(table, where) for where, table in games]
        for head, text in islice(self.tables.define.items(), limits.DEFINITIONS + 1):
            lines = self._lines(rf"""["']?{re.escape(head)}["']?[ \t]*=""")
            where = _where(f"the definition {quoted(head)}", lines[:1])
            additions.append(theories.definition(head, text, where))
        return theories.extended(base, additions)

    def placed(self, kind: str, tables: list[dict[str, Any]]) -> list[tuple[str, dict[str, Any]]]:
        """Each `[[kind]]` table, with words that say where it is."""
        lines = self._lines(rf"\[\[[ \t]*{kind}[ \t]*\]\]")
        lines = lines if len(lines) == len(tables) else []
        found = []
        for place, table in enumerate(tables):
            which = quoted(table["name"]) if table.get("name") else place + 1
            found.append((_where(f"{kind} {which}", lines[place : place + 1]), table))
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
        return tomllib.loads(text, parse_float=lambda written: written.replace("_", ""))
    except (ValueError, RecursionError) as error:
        curly = re.search("=\\s*[\u201c\u201d\u2018\u2019]", text)
        hint = "use straight quotes" if curly else _LAYOUT
        cause = "it nests too deep" if isinstance(error, RecursionError) else str(error)[:200]
        if place := re.search(r"\(at line ([0-9]+),", cause):
            cause += ", in " + quoted(text.split("\n")[int(place[1]) - 1].strip())
        raise InvalidInput(f"it is not valid TOML: {cause}; {hint}") from None


def one_line(text: str) -> str:
    """A name or a description, as it is shown."""
    return _REORDERING.sub(lambda mark: printable(mark[0]), " ".join(text.split()))


def _read_claim(
    entry: ClaimEntry, theory: Theory, ranges: Mapping[str, Span], earlier: Sequence[str]
) -> Claim:
    if not entry.name.strip() or entry.holds is None:
        raise InvalidInput('it needs the lines name = "..." and holds = "..."')
    if entry.factors == []:
        raise InvalidInput("its list of factors is empty; list some, or drop the line")
    if entry.numeration is not None:
        theory = theory.in_numeration(read_numeration(entry.numeration))
    spans = read_spans(entry.range)
    premise = TRUE if entry.given is None else read_expression(entry.given, Kind.TRUTH, theory)
    holds = read_expression(entry.holds, Kind.TRUTH, theory)
    statement = statement_of(holds, premise, {**spans, **ranges})
    require_names(spans, statement.names)
    return Claim(
        name=one_line(entry.name),
        about=one_line(entry.about),
        statement=statement,
        expect=read_expectation(entry.expect, (*SUPPORT, Verdict.REFUTED)),
        refuted_when=_read_condition(entry.refuted_when, theory),
        factors=None if entry.factors is None else tuple(read_factors(entry.factors)),
        uses=_read_lemmas(entry.uses, earlier),
        induct=_read_measure(entry.induct, statement, theory),
        proof=msgspec.to_builtins(entry.proof),
        engine=entry.engine if isinstance(entry, CatalogueEntry) else None,
    )


def _read_lemmas(names: str | list[str], earlier: Sequence[str]) -> tuple[str, ...]:
    cited = tuple(map(one_line, [names] if isinstance(names, str) else names))
    for name in cited:
        if name not in earlier:
            hint = did_you_mean(name, earlier) or "; state the lemma above this claim"
            raise InvalidInput(f"it uses {quoted(name)}, which is no earlier claim{hint}")
    return cited


def _read_measure(text: str | None, statement: Statement, theory: Theory) -> Tree | None:
    if text is None:
        return None
    tree, names = read_expression(text, Kind.INTEGER, theory), statement.names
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
