"""`fibnim cutoffs`"""

from typing import Annotated

from fibnim.cli.arguments import Parameter
from fibnim.cli.options import Json
from fibnim.cli.output import progress_bar, say, say_json, say_pieces
from fibnim.cli.tabular import aligned, require_one_format
from fibnim.errors import Exit, InvalidInput
from fibnim.integers import counted

_COLUMNS = "low", "high", "lag", "start"


def cutoffs(
    *,
    up_to: Annotated[
        str | None, Parameter(metavar="C", help="The largest factor: 10, 7/2 or 3.5. Required.")
    ] = None,
    jobs: Annotated[
        str | None, Parameter(metavar="N", help="Use N processes. Long lists use every core.")
    ] = None,
    scheduler: Annotated[
        str | None, Parameter(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    ] = None,
    csv: Annotated[bool, Parameter(help="Print the table as CSV.")] = False,
    json: Json = False,
) -> int:
    """List the factors at which the digits change, and certify each interval between them.

    Every real factor from low up to, but not including, high has the same digits, and they follow
    a(n) = a(n - 1) + a(n - lag) for all n >= start.

    For example:
      fibnim cutoffs --up-to 5
      fibnim cutoffs --up-to 200 --csv > cutoffs.csv
    """
    from fibnim.api import cutoffs as api

    require_one_format(csv=csv, json=json)
    if up_to is None:
        raise InvalidInput("say how far to list, as in --up-to 10")
    with progress_bar() as progress:
        found = api.cutoffs(up_to, jobs=jobs, scheduler=scheduler, progress=progress)
    rows = [(str(each.low), str(each.high), each.lag, each.start) for each in found.intervals]
    if json:
        say_json(
            {
                "up_to": str(found.up_to),
                "cutoffs": [row[0] for row in rows],
                "intervals": [
                    {"interval": [low, high], "lag": lag, "start": start}
                    for low, high, lag, start in rows
                ],
                "solvers": found.solvers,
            }
        )
        return Exit.OK
    table = [_COLUMNS, *((low, high, str(lag), str(start)) for low, high, lag, start in rows)]
    if csv:
        say_pieces(",".join(row) + "\n" for row in table)
        return Exit.OK
    say_pieces(aligned(table))
    say(
        f"\n{counted(len(rows), 'cutoff')} up to {found.up_to}, certified: "
        f"each window in integers, and its lemma by {' and '.join(found.solvers)}.\n"
        "Every real factor in [low, high) has the same digits, and they follow\n"
        "a(n) = a(n - 1) + a(n - lag) for all n >= start."
    )
    return Exit.OK
