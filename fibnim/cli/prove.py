from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from fibnim.cli.arguments import Parameter
from fibnim.cli.options import Json
from fibnim.cli.output import progress_bar, say_json, say_wrapped
from fibnim.errors import Exit

if TYPE_CHECKING:
    from fibnim.api.proving import FactorProof


def prove(
    factor: Annotated[str, Parameter(metavar="F", help="The factor: 3, 5/2 or 2.5.")],
    *,
    out: Annotated[
        Path | None,
        Parameter(metavar="DIR", help="Write the certificate, obligations and prose there."),
    ] = None,
    lean: Annotated[bool, Parameter(help="Also have Lean's kernel check it.")] = False,
    json: Json = False,
) -> int:
    """Prove one factor's theorems and certify its recurrence.

    It proves the pair rule, the opener and the least gap, and certifies the lag, the start and the
    interval of factors with the same digits, for all n.

    For example: fibnim prove 7/2 --out proof
    """
    from fibnim.api import proving

    with progress_bar() as progress:
        proof = proving.prove(factor, out=out, lean=lean, progress=progress)
    if json:
        say_json(_document(proof))
    else:
        say_wrapped(_lines(proof, out))
    return Exit.OK if proof.verdict == "proved" else Exit.UNDECIDED


def _document(proof: "FactorProof") -> dict[str, object]:
    from dataclasses import asdict

    from fibnim.numerals.growth import decimal_text
    from fibnim.report.documents import result_document

    return {
        "verdict": proof.verdict.value,
        "factor": str(proof.factor),
        "lag": proof.lag,
        "start": proof.start,
        "interval": list(map(str, proof.interval)),
        "growth_root": list(map(decimal_text, proof.growth_root)),
        "algebra": None if proof.algebra is None else asdict(proof.algebra),
        "results": list(map(result_document, proof.results)),
    }


def _lines(proof: "FactorProof", out: Path | None) -> Iterator[str]:
    from fibnim.numerals.growth import ALGEBRA_LAG, decimal_text

    proved = proof.verdict == "proved"
    yield f"Factor {proof.factor}: {proof.verdict}\n"
    for result in proof.results:
        yield f"  {result.claim}: {result.verdict}  {result.about}"
        yield from (f"    {evidence.summary}" for evidence in result.evidence)
    yield "\nCertified for all n:" if proved else "\nFound, but not certified:"
    rows = {
        "recurrence": f"a(n) = a(n-1) + a(n-{proof.lag}) for n >= {proof.start}, with a(0) = 1",
        "lag": proof.lag,
        "start": proof.start,
        "interval": "[{}, {}), the factors with the same digits".format(*proof.interval),
        "growth root": "[{}, {})".format(*map(decimal_text, proof.growth_root)),
    }
    if proof.algebra is None:
        rows["polynomial"] = (
            f"x**{proof.lag} - x**{proof.lag - 1} - 1 (factored only up to lag {ALGEBRA_LAG})"
        )
    else:
        factored = proof.algebra.factored
        whole = factored == proof.algebra.polynomial
        rows["polynomial"] = proof.algebra.polynomial + (
            ", irreducible" if whole else f" = {factored}"
        )
        rows["generating function"] = proof.algebra.generating_function
    yield from (f"  {name:<21}{value}" for name, value in rows.items())
    if out is not None:
        yield (
            f"\nWrote {out}; start with proof.md." if proved else f"\nNothing was written to {out}."
        )
