from typing import Annotated

from fibnim.cli.arguments import Parameter
from fibnim.cli.options import Factors, Json, RuleText
from fibnim.cli.runs import USUAL_FLAGS, Junit, Out, RunFlags, Verbose, finish_run


def verify(
    *,
    factor: Factors = None,
    rule: RuleText = None,
    claim: Annotated[
        list[str] | None, Parameter(metavar="NAME", help="Only this claim. Repeatable.")
    ] = None,
    effort: RunFlags = USUAL_FLAGS,
    out: Out = None,
    junit: Junit = None,
    verbose: Verbose = False,
    json: Json = False,
) -> int:
    """Check and prove the catalogue of claims.

    With no factor it runs 1 to 8, 3/2, 5/2, 7/2 and 43/11, and a row over all factors. Three
    claims are false at some factors, and are expected to be refuted there.

    For example: fibnim verify --factor 5/2 --claim pair-rule --max-heap 10^9
    """
    from fibnim.api import checking

    return finish_run(
        lambda progress, on_claim: checking.verify(
            factor=factor, rule=rule, claims=claim, out=out, **effort.options(progress, on_claim)
        ),
        json=json,
        junit=junit,
        verbose=verbose,
        files=[effort.checkpoint, out],
    )
