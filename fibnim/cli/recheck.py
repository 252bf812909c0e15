from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from fibnim.cli.arguments import Parameter
from fibnim.cli.options import Json
from fibnim.cli.output import progress_bar, say, say_json, say_wrapped
from fibnim.errors import Exit
from fibnim.integers import counted

if TYPE_CHECKING:
    from fibnim.api.rechecking import Recheck


def recheck(
    folder: Annotated[
        Path,
        Parameter(metavar="DIR", help="A folder from --out of check, verify, discover or prove."),
    ],
    /,
    *,
    json: Json = False,
) -> int:
    """Check a stored certificate, trusting nothing in it.

    It rebuilds every obligation from the stored statements, and has the kernel check it. It rejects
    a false certificate, a changed file, and a Lean project that fibnim would not write.

    For example: fibnim recheck proofs/generated/factor-3
    """
    from fibnim.api import rechecking

    with progress_bar() as progress:
        outcome = rechecking.recheck(folder, progress=progress)
    if json:
        say_json(_document(outcome))
    elif outcome.ok:
        say_wrapped([*_accepted(outcome), *outcome.notes])
    else:
        say(
            f"{'Unknown' if outcome.exit_code == Exit.UNDECIDED else 'Rejected'}: {outcome.reason}."
        )
    return outcome.exit_code


def _document(outcome: "Recheck") -> dict[str, object]:
    from fibnim.report.documents import result_document
    from fibnim.store.opening import recurrence_document

    return {
        "ok": outcome.ok,
        "reason": outcome.reason or None,
        "claimed": outcome.claimed and recurrence_document(outcome.claimed),
        "notes": list(outcome.notes),
        "results": list(map(result_document, outcome.results)),
    }


def _accepted(outcome: "Recheck") -> Iterator[str]:
    from fibnim.report.wording import details, headline, reach

    if (claimed := outcome.claimed) is not None:
        yield (
            f"Accepted: factor {claimed.factor} has lag {claimed.lag} from start {claimed.start}, "
            f"and its interval is [{claimed.low}, {claimed.high})."
        )
        yield from (f"  {r.claim}: {r.verdict}, {r.decisive.summary}" for r in outcome.results)
        return
    yield f"Accepted: {counted(len(outcome.results), 'result')}."
    for result in outcome.results:
        yield f"{headline(result).removesuffix(', as expected')} ({reach(result)})"
        yield f"  {result.statement}"
        yield from (f"  where {definition}" for definition in result.definitions)
        lines = details(replace(result, about=""))
        yield from (f"  {line}" for line in lines if line.startswith("game: "))
