"""`verify` and the `check` family: claims in, a `Run` out."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TypeAlias, Unpack

from fibnim import limits
from fibnim.api.inputs import (
    DEFAULT_FACTOR,
    SUITE_FACTORS,
    Definitions,
    FactorLike,
    SizeLike,
    read_theory,
)
from fibnim.api.run_options import Factors, RunOptions, read_names, read_rules, read_settings
from fibnim.claims.claim import Claim
from fibnim.claims.commands import stating
from fibnim.claims.files import catalogue, catalogue_claim, one_line, read_claim_file
from fibnim.claims.strategy import beating_game, read_strategy, strategy_claim
from fibnim.claims.verdicts import Run, Verdict
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.games.caps import Factor, Rule
from fibnim.language.statement import Span, read_spans, read_statement, require_names
from fibnim.language.theory import Theory
from fibnim.language.tree import Source, operations
from fibnim.reading import did_you_mean, quoted, read_factor, read_path, read_progress
from fibnim.running.lineup import ENGINES, OVER_FACTORS
from fibnim.running.rows import Row, select_rows
from fibnim.running.runner import Settings, run_rows

VERIFY_HEAP, VERIFY_SAMPLES = 10**7, 100
CHECK_HEAP, CHECK_SAMPLES = 10**6, 200

_LIKE_CONSTANTS = {
    **dict.fromkeys(
        ("phi", "golden", "tau"), "floor_phi(n) is n times the golden ratio, rounded down"
    ),
    **dict.fromkeys(("inf", "infinity", "infty", "oo"), "count() is a range with no end"),
    **dict.fromkeys(("pi", "sqrt2", "sqrt5", "nan"), "the language has only integers"),
}

Ranges: TypeAlias = Mapping[str, str | tuple[SizeLike, SizeLike | None]]


class CheckOptions(RunOptions, total=False):
    factor: Factors | None
    rule: str | None
    numeration: str | None
    factors_up_to: FactorLike | None
    ranges: Ranges | None
    define: Definitions | None
    from_file: str | PathLike[str] | None
    out: str | PathLike[str] | None


def verify(
    *,
    factor: Factors | None = None,
    rule: str | None = None,
    claims: Iterable[str] | None = None,
    out: str | PathLike[str] | None = None,
    **options: Unpack[RunOptions],
) -> Run:
    """Put the catalogue, or the named `claims` from it, through every engine.

    >>> (result,) = verify(factor=3, claims=["gap-equals-lag"], max_heap=100, jobs=1).results
    >>> print(result.verdict, result.witness, result.ok)
    refuted {'heap': 5} True
    """
    settings = read_settings(options, max_heap=VERIFY_HEAP, samples=VERIFY_SAMPLES)
    rows, notes = suite_rows(read_rules(factor, rule), claims, settings.engines)
    return _run(rows, settings, options, notes, out)


def suite_rows(
    rules: list[Rule] | None, names: Iterable[str] | None, engines: Collection[str] = ENGINES
) -> tuple[list[Row], list[str]]:
    """The catalogue's rows at `rules`, or at the default factors and over all factors."""
    if names is not None:
        chosen = [catalogue_claim(name) for name in read_names(names, "claims")]
    else:
        # Whoever names a factor or a rule is not asking about Nim or Wythoff's game.
        # Nor about a claim that needs an engine which they left out.
        chosen = [
            claim
            for claim in catalogue()
            if not rules
            or (Source.GAME not in claim.statement.sources and claim.engine in (None, *engines))
        ]
    chosen = [
        claim if claim.engine in (None, *engines) else replace(claim, expect=Verdict.CHECKED)
        for claim in chosen
    ]
    rows, notes = select_rows(
        chosen,
        rules or [Factor(each) for each in SUITE_FACTORS],
        chosen=rules is not None,
        over_factors=rules is None and any(name in OVER_FACTORS for name in engines),
    )
    return rows, [*notes, *_rule_notes(rules)]


def check(holds: str, *, given: str | None = None, **options: Unpack[CheckOptions]) -> Run:
    """Check one conjecture. Its free names stand for all integers in their ranges.

    >>> (result,) = check("is_digit(fib(k))", given="k >= 1", factor=3, jobs=1).results
    >>> print(result.verdict, result.witness)
    refuted {'k': 5}
    """
    theory, loading = _theory(options)
    statement = read_statement(holds, given, _spans(options), theory)
    return _check([_stated(Claim("conjecture", statement), loading)], options)[0]


def check_file(
    path: str | PathLike[str],
    *,
    claims: Iterable[str] | None = None,
    **options: Unpack[CheckOptions],
) -> Run:
    """Check every claim in a claim file, or the named `claims`."""
    path = read_path(path, "the claim file")
    if (other := options.get("from_file")) is not None and _is_same(
        path, read_path(other, "--from")
    ):
        del options["from_file"]
    theory, loading = _theory(options)
    written = read_claim_file(path, theory, _spans(options))
    if loading:
        # Only the file itself can be loaded beside the definitions that it rests on.
        written = tuple(
            replace(c, stated=(str(path), "--claim", c.name, *loading)) if c.stated else c
            for c in written
        )
    names = [claim.name for claim in written]
    chosen = names if claims is None else list(map(one_line, read_names(claims, "claims")))
    for name in chosen:
        if name not in names:
            hint = did_you_mean(name, names) or f"; its claims are {', '.join(names[:30])}"
            raise InvalidInput(f"{quoted(path)} has no claim {quoted(name)}{hint}")
    # The others may still serve as lemmas.
    others = [claim for claim in written if claim.name not in chosen]
    return _check(written, options, others, [path])[0]


def check_strategy(take: str, *, given: str | None = None, **options: Unpack[CheckOptions]) -> Run:
    """Check that `take`, an expression of `heap` and `cap`, keeps every won position won.

    A result that is refuted carries the `game` that beats the strategy.
    """
    theory, loading = _theory(options)
    strategy = read_strategy(take, theory)
    claim = strategy_claim(strategy, given, theory, _spans(options))
    run, rows = _check([_stated(claim, loading)], options)
    results = []
    for row, result in zip(rows, run.results, strict=True):
        if (at := result.witness) is not None:
            game = beating_game(strategy, row.subject.rule, int(at["heap"]), int(at["cap"]))
            result = replace(result, game=game)
        results.append(result)
    return replace(run, results=tuple(results))


def _is_same(one: Path, other: Path) -> bool:
    return one.exists() and other.exists() and one.samefile(other)


def _theory(options: CheckOptions) -> tuple[Theory, list[str]]:
    """The theory, and the words of a command that loads it."""
    define, from_file = options.pop("define", None), options.get("from_file")
    if isinstance(define, Iterator):
        define = list(define)
    theory = read_theory(define, from_file, options.pop("numeration", None))
    if isinstance(define, Mapping):
        define = [f"{head} = {text}" for head, text in define.items()]
    texts = [define] if isinstance(define, str) else define or []
    loading = [] if from_file is None else ["--from", str(read_path(from_file, "--from"))]
    return theory, [*loading, *(word for text in texts for word in ("--define", text))]


def _spans(options: CheckOptions) -> dict[str, Span]:
    return read_spans(options.get("ranges") or {})


def _stated(claim: Claim, loading: Sequence[str]) -> Claim:
    uses_games = bool(claim.statement.entries)
    return replace(claim, stated=stating(claim.statement, loading)) if uses_games else claim


def _check(
    claims: Sequence[Claim],
    options: CheckOptions,
    unasked: Sequence[Claim] = (),
    files: Sequence[Path] = (),
) -> tuple[Run, list[Row]]:
    factor, rule = options.pop("factor", None), options.pop("rule", None)
    up_to, spans = options.pop("factors_up_to", None), _spans(options)
    options.pop("ranges", None)
    out, from_file = options.pop("out", None), options.pop("from_file", None)
    settings = read_settings(options, max_heap=CHECK_HEAP, samples=CHECK_SAMPLES)
    hidden = {claim.name for claim in unasked}
    asked = [claim for claim in claims if claim.name not in hidden]
    variables = list(dict.fromkeys(name for claim in asked for name in claim.statement.names))
    require_names(spans, variables)
    if up_to is None:
        rules = read_rules(factor, rule)
        notes = _rule_notes(rules)
    elif factor is None and rule is None:
        rules, notes = _at_cutoffs(up_to)
    else:
        raise InvalidInput("--factors-up-to chooses the factors; drop --factor and --rule")
    chosen, rules = rules is not None, rules or [Factor(DEFAULT_FACTOR)]
    is_passing_question = len(rules) == 1 and not files and out is None
    if is_passing_question and not any(map(_speaks_of_the_rule, asked)):
        settings = replace(settings, generalise=False)
    rows, left_out = select_rows(asked, rules, chosen=chosen)
    if hidden:
        every_row = select_rows(claims, rules, chosen=chosen)[0]
        rows = [replace(row, shown=row.claim.name not in hidden) for row in every_row]
    notes += [
        f"Warning: {name} is a variable here, and ranges over the integers; {remedy}."
        for name in variables
        if (remedy := _LIKE_CONSTANTS.get(name.lower()))
    ]
    inputs = [*files, *([] if from_file is None else [read_path(from_file, "--from")])]
    return _run(rows, settings, options, [*left_out, *notes], out, inputs), rows


def _speaks_of_the_rule(claim: Claim) -> bool:
    statement = claim.statement
    return claim.needs_factor or "reply" in operations(statement.given, statement.holds)


def _run(
    rows: Sequence[Row],
    settings: Settings,
    options: RunOptions,
    notes: Sequence[str],
    out: str | PathLike[str] | None,
    inputs: Sequence[Path] = (),
) -> Run:
    progress = read_progress(options.get("progress"))
    if out is None:
        return run_rows(rows, settings, progress, notes)
    from fibnim.store.folder import ProofFolder

    folder = ProofFolder(read_path(out, "--out"), rows, inputs=[*inputs, settings.checkpoint])
    run = run_rows(rows, settings, progress, notes)
    return replace(run, notes=(*run.notes, *folder.write(run.results)))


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
