"""`verify` and the `check` family: claims in, a `Run` out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import TypeAlias, Unpack

from fibnim import limits
from fibnim.api.inputs import DEFAULT_FACTOR, SUITE_FACTORS, FactorLike, SizeLike
from fibnim.api.run_options import Factors, RunOptions, read_rules, read_settings
from fibnim.claims.claim import Claim
from fibnim.claims.files import catalogue, catalogue_claim, read_claim_file
from fibnim.claims.strategy import beating_game, read_strategy, strategy_claim
from fibnim.claims.verdicts import Run
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.games.caps import Factor, Rule
from fibnim.language.functions import Source
from fibnim.language.statement import read_spans, read_statement, require_names
from fibnim.progress import silent
from fibnim.reading import read_factor
from fibnim.running.rows import Row, select_rows
from fibnim.running.runner import run_rows

VERIFY_HEAP, VERIFY_SAMPLES = 10**7, 100
CHECK_HEAP, CHECK_SAMPLES = 10**6, 200

Ranges: TypeAlias = Mapping[str, str | tuple[SizeLike, SizeLike | None]]


class CheckOptions(RunOptions, total=False):
    factor: Factors | None
    rule: str | None
    factors_up_to: FactorLike | None
    ranges: Ranges | None


def verify(
    *,
    factor: Factors | None = None,
    rule: str | None = None,
    claims: Iterable[str] | None = None,
    **options: Unpack[RunOptions],
) -> Run:
    """Put the catalogue, or the named `claims` from it, through every engine.

    >>> (result,) = verify(factor=3, claims=["gap-equals-lag"], max_heap=100, jobs=1).results
    >>> print(result.verdict, result.witness, result.ok)
    refuted {'heap': 5} True
    """
    settings = read_settings(options, max_heap=VERIFY_HEAP, samples=VERIFY_SAMPLES)
    rows, notes = suite_rows(read_rules(factor, rule), claims)
    if not {"search", "induction"} & set(settings.engines):
        rows = [row for row in rows if not row.over_factors]
    return run_rows(rows, settings, options.get("progress", silent), notes)


def suite_rows(
    rules: list[Rule] | None, names: Iterable[str] | None
) -> tuple[list[Row], list[str]]:
    """The catalogue's rows at `rules`, or at the default factors and over all factors."""
    if names is not None:
        chosen = [
            catalogue_claim(n) for n in dict.fromkeys([names] if isinstance(names, str) else names)
        ]
        if not chosen:
            raise InvalidInput("the list of claims is empty; name at least one")
    else:
        # Whoever names a factor or a rule is not asking about Nim or Wythoff's game.
        chosen = [
            c for c in catalogue() if not (rules and Source.OTHER_GAME in c.statement.sources)
        ]
    rows, notes = select_rows(
        chosen,
        rules or [Factor(each) for each in SUITE_FACTORS],
        chosen=rules is not None,
        over_factors=rules is None,
    )
    return rows, [*notes, *_rule_notes(rules)]


def check(holds: str, *, given: str | None = None, **options: Unpack[CheckOptions]) -> Run:
    """Check one conjecture. Its free names stand for all integers in their ranges.

    >>> (result,) = check("is_digit(fib(k))", given="k >= 1", factor=3, jobs=1).results
    >>> print(result.verdict, result.witness)
    refuted {'k': 5}
    """
    return _check([Claim("conjecture", read_statement(holds, given))], options)[0]


def check_file(path: str | PathLike[str], **options: Unpack[CheckOptions]) -> Run:
    """Check every claim in a claim file."""
    return _check(read_claim_file(path), options)[0]


def check_strategy(take: str, *, given: str | None = None, **options: Unpack[CheckOptions]) -> Run:
    """Check that `take`, an expression of `heap` and `cap`, keeps every won position won.

    A result that is refuted carries the `game` that beats the strategy.
    """
    strategy = read_strategy(take)
    run, rows = _check([strategy_claim(strategy, given)], options)
    results = []
    for row, result in zip(rows, run.results, strict=True):
        if (at := result.witness) is not None:
            game = beating_game(strategy, row.some_rule, int(at["heap"]), int(at["cap"]))
            result = replace(result, game=game)
        results.append(result)
    return replace(run, results=tuple(results))


def _check(claims: Sequence[Claim], options: CheckOptions) -> tuple[Run, list[Row]]:
    factor, rule = options.pop("factor", None), options.pop("rule", None)
    up_to, ranges = options.pop("factors_up_to", None), options.pop("ranges", None) or {}
    settings = read_settings(options, max_heap=CHECK_HEAP, samples=CHECK_SAMPLES)
    spans = read_spans(ranges)
    require_names(spans, list(dict.fromkeys(n for claim in claims for n in claim.statement.names)))
    claims = [replace(claim, statement=claim.statement.with_ranges(spans)) for claim in claims]
    if up_to is None:
        rules = read_rules(factor, rule)
        notes = _rule_notes(rules)
    elif factor is None and rule is None:
        rules, notes = _at_cutoffs(up_to)
    else:
        raise InvalidInput("--factors-up-to chooses the factors; drop --factor and --rule")
    rows, left_out = select_rows(
        claims, rules or [Factor(DEFAULT_FACTOR)], chosen=rules is not None
    )
    return run_rows(rows, settings, options.get("progress", silent), [*left_out, *notes]), rows


def _at_cutoffs(up_to: FactorLike) -> tuple[list[Rule], list[str]]:
    from fibnim.numerals.cutoffs import cutoff_factors

    bound = read_factor(up_to, "--factors-up-to")
    if bound > limits.FACTORS_UP_TO:
        raise LimitExceeded(
            f"--factors-up-to is {bound}, and the limit is {limits.FACTORS_UP_TO}; lower it"
        )
    factors = cutoff_factors(bound)
    note = (
        f"Tried the {len(factors):,} cutoffs up to {bound}: {', '.join(map(str, factors))}. "
        "Trying these says nothing of the factors between them."
    )
    return [Factor(each) for each in factors], [note]


def _rule_notes(rules: list[Rule] | None) -> list[str]:
    if not rules or rules[0].factor is not None:
        return []
    if rules[0].regular:
        return [f"The {rules[0].title} is proved regular, so the general theorems apply to it."]
    return [
        f"The {rules[0].title} is not proved regular (never falling, and at least t), so the "
        "theorems do not apply; winners come from the rules alone."
    ]
