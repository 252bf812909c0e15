"""Putting claims to the provers, for work that wants a theorem or a quick no."""

from collections.abc import Sequence

from fibnim.claims.claim import Claim
from fibnim.claims.verdicts import Run, Verdict
from fibnim.games.caps import Rule
from fibnim.progress import Progress, silent
from fibnim.running.executors import Workers
from fibnim.running.lineup import ENGINES
from fibnim.running.rows import select_rows
from fibnim.running.runner import Settings, run_rows

PROVERS = tuple(name for name, best in ENGINES.items() if best is Verdict.PROVED)


def put_to_provers(
    claims: Sequence[Claim],
    rule: Rule,
    *,
    provers: Sequence[str] = PROVERS,
    max_heap: int = 200,
    max_states: int | None = None,
    lean: bool = False,
    progress: Progress = silent,
) -> Run:
    """One short sweep as a cross-check, and then the `provers` until one settles each claim.

    All runs in this process. Claims of one `origin` serve the later ones as lemmas.
    """
    settings = Settings(
        max_heap,
        samples=0,
        engines=("exhaustive", *provers),
        lean=lean,
        workers=Workers(1),
        max_states=max_states,
        widen=False,
        generalise=False,
    )
    return run_rows(select_rows(claims, [rule], chosen=True)[0], settings, progress)
