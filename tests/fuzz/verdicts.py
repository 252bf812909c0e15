"""A random claim goes through every engine, and each piece of evidence is held to brute force."""

from contextlib import suppress
from itertools import islice, product

from expressions import DEFINITIONS, FACTORS, RULES, Writer
from oracle import UNDEFINED, OutOfReach, oracle_for

from fibnim.api.checking import check
from fibnim.language.statement import read_spans, read_statement
from fibnim.running.lineup import ENGINES
from fuzz.readers import THEORY

_EMPTY = "premise not met"
_STARTS = (
    "{name} >= {low}",
    "{low} <= {name} <= 40",
    "{low} - 1 < {name}",
    "{name} in range({low}, 90)",
    "{name} != 3 and {name} - ({low}) >= 0",
)


def count_comparison(random):
    """Such as terms(n + 1) + abs(terms(n) - 3) >= 0."""
    pick = random.choice

    def counted():
        count = f"terms({pick(('n', 'n', 'n + 1', 'n + 2', '2 * n', 'n + q', 'q'))})"
        forms = (
            "{}",
            "{}",
            "abs({} - {k})",
            "min({}, {k})",
            "max({}, {k})",
            "({} > {k})",
            "{} % 2",
        )
        return pick(forms).format(count, k=random.randrange(1, 5))

    return f"{counted()} {pick('+-')} {counted()} {pick(('>= 0', '>= -2', '<= 3', '!= 9'))}"


def try_claim(random, folder, engines=None):
    """Unless `engines` are named, induction often runs alone, or else all run."""
    engines = engines or random.choice((["induction"], list(ENGINES), None))
    factor, rule = random.choice(FACTORS), None
    if random.random() < 0.25:
        factor, rule = None, random.choice(RULES)
    oracle = oracle_for(factor, rule)
    holds, given = _plausible_claim(random, oracle, has_factor=rule is None)
    if random.random() < 0.15:
        holds = count_comparison(random)
    statement = read_statement(holds, given, theory=THEORY)
    ranges = {
        name: random.choice(("0..", "-3..9", "5..", "2..200"))
        for name in statement.names
        if random.random() < 0.2
    }
    statement = read_statement(holds, given, read_spans(ranges), THEORY)
    lows = {v.name: v.low for v in statement.variables}
    if given is None and lows and not ranges and random.random() < 0.4:
        # The start is the test's own, since a wrong one in fibnim's statement would hide itself.
        name, low = random.choice(sorted(lows)), random.choice((-7, -1, 0))
        premise, lows[name] = random.choice(_STARTS).format(name=name, low=low), low
        holds, given = random.choice(((holds, premise), (f"implies({premise}, {holds})", None)))
    return judged_verdict(
        oracle,
        random,
        lows,
        holds,
        given=given,
        factor=factor,
        rule=rule,
        ranges=ranges,
        define=DEFINITIONS,
        max_heap=random.choice((3, 12, 150)),
        samples=30,
        engines=engines,
    )


def judged_verdict(oracle, random, lows, holds, **asked):
    """`lows` has the start of each variable that is given no range."""
    ends = {name: span.split("..") for name, span in asked["ranges"].items()}
    lows = lows | {name: int(low) for name, (low, _) in ends.items()}
    highs = {name: int(high) for name, (_, high) in ends.items() if high}
    outcome = _judge(oracle, holds, asked.get("given"))
    try:
        (result,) = check(holds, **asked, jobs=1).results
        for evidence in result.evidence:
            assert not (evidence.found_failure and result.ok), evidence
            with suppress(OutOfReach):
                require_true(evidence, outcome, lows, random, highs)
    except Exception as error:
        error.add_note(f"check({holds!r}, **{asked})")
        raise
    return str(result.verdict)


def _judge(oracle, holds, given):
    def outcome(case):
        meets = True if given is None else oracle(given, case)
        return oracle(holds, case) if meets is True else meets or _EMPTY

    return outcome


def _plausible_claim(random, oracle, has_factor):
    """Most random claims fail at once, and it is the others that can be wrongly passed."""
    loops, newer = random.random() < 0.4, random.random() < 0.5
    writer = Writer(random, factor=has_factor, loops=loops, newer=newer)
    cases = [{"n": n, "q": q} for n, q in product(range(1, random.choice((2, 5, 9))), repeat=2)]
    while True:
        holds = writer.truth(random.choice((1, 2, 2, 3)))
        given = writer.truth(1) if random.random() < 0.4 else None
        with suppress(OutOfReach):
            if all(_judge(oracle, holds, given)(case) in (True, _EMPTY) for case in cases):
                return holds, given


def require_true(evidence, outcome, lows, random, highs=None):
    scope, failure = evidence.scope, None
    if evidence.counterexample is not None:
        failure = evidence.counterexample.witness
        assert outcome(failure) is False, evidence
    elif evidence.found_undefined:
        failure = {name: int(value) for name, value in scope["undefined_at"].items()}
        assert outcome(failure) == UNDEFINED, evidence
    elif evidence.verdict == "proved":
        # A proof is excused past a range's end only if it names the range.
        ends = highs if highs and "throughout" in evidence.summary else {}
        for case in _spread(lows, random):
            if any(case[name] > high for name, high in ends.items()):
                continue
            with suppress(OutOfReach):
                assert outcome(case) in (True, _EMPTY), (evidence, case)
    if "ranges" in scope:
        assert all(int(scope["ranges"][name][0]) == low for name, low in lows.items()), evidence
    if "ranges" in scope and (_is_first(evidence) or evidence.verdict in ("checked", "vacuous")):
        spans = {name: range(int(a), int(b) + 1) for name, (a, b) in scope["ranges"].items()}
        met = tried = 0
        for values in islice(product(*spans.values()), 50_000):
            if (case := dict(zip(spans, values, strict=True))) == failure:
                return
            found = outcome(case)
            assert found in (True, _EMPTY), (evidence, case)
            met, tried = met + (found is True), tried + 1
        if tried < 50_000:
            assert (int(scope["cases"]), int(scope["met_premise"])) == (tried, met), evidence
            assert evidence.verdict == ("checked" if met else "vacuous")


def _is_first(evidence):
    found = evidence.counterexample
    return (
        found.smallest if found else evidence.found_undefined and len(evidence.scope["ranges"]) < 3
    )


def _spread(lows, random):
    for offsets in product(range(150 if len(lows) == 1 else 30), repeat=len(lows)):
        yield {name: low + step for (name, low), step in zip(lows.items(), offsets, strict=True)}
    for _ in range(300):
        yield {
            name: low + random.randrange(2 ** random.choice((3, 7, 33, 70)))
            for name, low in lows.items()
        }
