"""Reading the stored results: claim by claim, and each one's verdict and bound in a few words."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

from fibnim.integers import brief, counted, from_decimal
from fibnim.reading import read_factor
from fibnim.report.written.blocks import Styled, link
from fibnim.report.written.document import Json

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)

ALL, NO_FACTOR = "all factors", "no factor"
UNDECIDED = ("unknown", "vacuous")
# The values of a proof's `holds_for` that take in every factor, the widest first.
_GENERAL = ("every rule", "every regular rule", "every factor", "every rational factor")
_EXACT_PLACES = 13
_NAMED_FACTORS = 3


@dataclass(frozen=True)
class ClaimResults:
    """One claim's results. Its number keeps its heading apart from any other's."""

    number: int
    name: str
    results: Sequence[Json]

    @property
    def file(self) -> str | None:
        """The claim file that it came from. The catalogue's claims have none."""
        name: str | None = self.results[0]["file"]
        return name

    @property
    def has_factors(self) -> bool:
        return column(self.results[0]) != NO_FACTOR

    @property
    def holds_at_some_factor(self) -> bool:
        return any(r["factor"] and r["verdict"] != "refuted" for r in self.results)

    @property
    def title(self) -> str:
        return f"{self.number}. {self.name}"

    @property
    def link(self) -> Styled:
        return link(self.title, self.name)

    def having(self, *verdicts: str) -> list[Json]:
        return [result for result in self.results if result["verdict"] in verdicts]

    @property
    def proved_for(self) -> str | None:
        """How widely it is proved, if that is beyond the factors that were tried."""
        if self.standing != "proved" or not self.has_factors:
            return None
        found = {general_scope(each) for result in self.results for each in result["evidence"]}
        return next((scope for scope in _GENERAL if scope in found), None)

    @property
    def standing(self) -> str:
        """The least that can be said for it across its results."""
        if self.having(*UNDECIDED):
            return "undecided"
        return next(v for v in ("refuted", "sampled", "checked", "proved") if self.having(v))

    def where(self, results: Sequence[Json]) -> str:
        """Where some of its results are, to follow a verdict. A long, full list is counted."""
        factors = [result for result in self.results if result["factor"]]
        if len(factors) > _NAMED_FACTORS and factors == list(results):
            return f" at all {len(factors)} factors tried"
        return at_places(results)


def claims_of(document: Json) -> list[ClaimResults]:
    """The reader's own claims come first."""
    in_order = sorted(document["results"], key=lambda result: result["file"] is None)
    claims = grouped(in_order, lambda result: str(result["claim"]))
    return [
        ClaimResults(number, name, sorted(results, key=lambda result: column_order(column(result))))
        for number, (name, results) in enumerate(claims.items(), 1)
    ]


def uncertified(document: Json) -> list[str]:
    """The factors whose recurrences were found, but not proved."""
    found = document["recurrences"] if document["settings"]["catalogue"] else []
    return [each["factor"] for each in found if each["verdict"] != "proved"]


def general_scope(evidence: Json) -> str | None:
    holds_for: str | None = evidence["scope"].get("holds_for")
    return holds_for if evidence["verdict"] == "proved" and holds_for in _GENERAL else None


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def column(result: Json) -> str:
    return str(result["factor"] or (ALL if result["over_factors"] else NO_FACTOR))


def column_order(label: str) -> tuple[int, Fraction]:
    if label in (ALL, NO_FACTOR):
        return 1 + (label == NO_FACTOR), Fraction()
    return 0, read_factor(label)


def places(columns: Iterable[str]) -> str:
    """Columns of the matrix, for a sentence.

    >>> places(["2", "5/2", ALL]), places(["3"])
    ('factors 2, 5/2, and as one statement about all factors', 'factor 3')
    """
    labels = list(dict.fromkeys(columns))
    factors = [label for label in labels if label not in (ALL, NO_FACTOR)]
    parts = [f"factor{'s' * (len(factors) > 1)} {', '.join(factors)}"] * bool(factors)
    parts += ["as one statement about all factors"] * (ALL in labels) + [NO_FACTOR] * (
        NO_FACTOR in labels
    )
    return ", and ".join(parts)


def at_places(results: Sequence[Json]) -> str:
    where = places(map(column, results))
    if where == NO_FACTOR:
        return ""
    return f" at {where}" if where.startswith("factor") else f" {where}"


def size(value: str | int) -> str:
    """A stored integer. A long one is cut, and never rounded up.

    >>> size("24310"), size(10**30), size(2**64 - 1)
    ('24,310', '10^30', 'about 1.84e19')
    """
    text = str(value)
    if len(text) <= _EXACT_PLACES or text.rstrip("0") == "1" or text.startswith("-"):
        return brief(from_decimal(text))
    return f"about {text[0]}.{text[1:3]}e{len(text) - 1}"


def case_text(witness: Json) -> str:
    values = (f"{name} = {v if '/' in v else exact(v)}" for name, v in witness.items())
    return ", ".join(values) or "no variables"


def exact(value: str) -> str:
    return brief(from_decimal(value))


def bounded_check(result: Json) -> Json | None:
    """The sweep that went furthest, which comes first; failing that, the bounded step."""
    return next((each for each in result["evidence"] if each["verdict"] == "checked"), None)


def is_sweep(check: Json) -> bool:
    """It tried the cases one by one, where a solver would reason about them."""
    return "solver" not in check["scope"]


def reach(scope: Json, indices: Collection[str]) -> str:
    """How far a bounded check went, to follow the word "checked" or "swept"."""
    ranges = scope.get("ranges")
    if ranges is None:
        return f"to {size(scope['max_heap'])}" if "max_heap" in scope else "to its own bound"
    if not ranges:
        return "in its one case"
    are_alike = (
        low in ("0", "1") and high == scope.get("max_heap") for low, high in ranges.values()
    )
    if all(are_alike) and not any(name in indices for name in ranges):
        return f"to {size(scope['max_heap'])}"
    ranges = {"index " * (name in indices) + name: span for name, span in ranges.items()}
    return "for " + ", ".join(
        f"{name} ≤ {exact(high)}" if low in ("0", "1") else f"{name} in {exact(low)}..{exact(high)}"
        for name, (low, high) in ranges.items()
    )


def bound(result: Json) -> str:
    """What stands under a verdict in the matrix."""
    verdict, evidence = result["verdict"], result["evidence"]
    if verdict == "refuted":
        if not result["witness"]:
            return "as it stands"
        # Without spaces, a narrow cell breaks only between the variables.
        case = case_text(result["witness"]).replace(" = ", "=")
        return f"at {case}"
    if verdict == "sampled":
        drawn = next(each for each in evidence if each["verdict"] == "sampled")
        samples = drawn["scope"].get("samples")
        return "in some cases" if samples is None else f"in {counted(int(samples), 'case')}"
    if verdict in UNDECIDED:
        return "no case met the premise" if verdict == "vacuous" else "not decided"
    if (check := bounded_check(result)) is None:
        return "not swept"
    how_far = reach(check["scope"], result["indices"]) + ", by theorem" * bool(
        check["scope"].get("by_theorem")
    )
    if verdict == "checked":
        return how_far
    return f"{'swept' if is_sweep(check) else 'stepped'} {how_far}"
