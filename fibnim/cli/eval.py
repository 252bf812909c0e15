"""`fibnim eval`"""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated

from fibnim.cli.arguments import Parameter
from fibnim.cli.options import Define, From, Json, NumerationSpec, OneFactor, RuleText
from fibnim.cli.output import JSON_FORMAT, complain, say, say_json
from fibnim.cli.tabular import game_json, require_one_format
from fibnim.errors import Exit, InvalidInput, Undecided

if TYPE_CHECKING:
    from fibnim.engines.counting.rows import Block, Computation


def eval(
    expression: Annotated[str, Parameter(metavar="EXPR", help="What to compute.")],
    /,
    *,
    range: Annotated[
        list[str] | None,
        Parameter(
            metavar="NAME=A..B", help="A variable's range. Repeatable; the last runs fastest."
        ),
    ] = None,
    given: Annotated[
        str | None, Parameter(metavar="EXPR", help="Keep only the rows where this is true.")
    ] = None,
    factor: OneFactor = None,
    rule: RuleText = None,
    define: Define = None,
    from_file: From = None,
    numeration: NumerationSpec = None,
    max_states: Annotated[
        str | None, Parameter(metavar="N", help="The most states that an automaton may have.")
    ] = None,
    bfile: Annotated[
        bool, Parameter(help="Print an OEIS b-file. With --given, the rows are numbered from 1.")
    ] = False,
    csv: Annotated[bool, Parameter(help="Print comma-separated values.")] = False,
    json: Json = False,
) -> int:
    """Compute a value, or a sequence of them. Sums may run over huge ranges.

    For example:
      fibnim eval 'sum(least_win(n) for n in range(1, 10**18 + 1))'
      fibnim eval 'least_win(n)' --range n=1..1000 --factor 3 --bfile
      fibnim eval n --range n=1..100 --given 'wins(n, 1)' --csv
    """
    from fibnim.api.evaluating import computation
    from fibnim.api.run_options import read_max_states
    from fibnim.cli.eval_lines import text_of_value
    from fibnim.cli.runs import read_ranges

    require_one_format(bfile=bfile, csv=csv, json=json)
    ranges, states = read_ranges(range or []), read_max_states(max_states)
    work = computation(
        expression, ranges, given, factor, rule, define, from_file, numeration, states
    )
    if bfile and len(work.box) != 1:
        raise InvalidInput("a b-file has one index; give exactly one variable, or use --csv")
    if "value" in work.box and (json or csv):
        raise InvalidInput("the last column is called value; give the variable another name")
    if json and not work.box:
        value = work.value()
        shown = value if isinstance(value, bool) else text_of_value(value)
        say_json({**game_json(work.rule), "value": shown, **_how_json(work)})
    elif json:
        _stream(_json(work))
    else:
        if not work.box:
            say("value\n" * csv + text_of_value(work.value()))
        else:
            _stream(_bfile(work, given is not None) if bfile else _listed(work, csv))
        _say_how(work)
    return Exit.OK


def _stream(pieces: Iterable[str]) -> None:
    """Stop when the reader does, since the rows may never end."""
    for piece in pieces:
        if say(piece, end="") is False:
            return


def _started(work: "Computation") -> Iterator["Block"]:
    """The first rows are found at once, so if the first case fails, nothing has been printed."""
    blocks = (block for block in work.blocks() if len(block[0]))
    return chain(list(islice(blocks, 1)), blocks)


def _listed(work: "Computation", csv: bool) -> Iterator[str]:
    from fibnim.cli.eval_lines import Layout
    from fibnim.integers import decimal

    blocks = _started(work)
    widths = [max(map(len, [name, *map(decimal, ends)])) for name, ends in work.box.items()]
    layout = Layout(["", *["," if csv else "  "] * len(widths)], widths=[] if csv else widths)
    yield layout.heading(*work.box, "value")
    yield from map(layout.lines, blocks)


def _bfile(work: "Computation", renumbered: bool) -> Iterator[str]:
    """Its indices are consecutive, and its values are integers."""
    from fibnim.cli.eval_lines import Layout
    from fibnim.language.kinds import kind_of
    from fibnim.language.tree import Kind

    kind, count = kind_of(work.tree), 0
    if kind is Kind.RATIO:
        raise InvalidInput("a b-file holds integers, and this may be a fraction; use floor(...)")
    for indices, values in _started(work):
        if renumbered:
            indices = list(range(count + 1, (count := count + len(values)) + 1))
        if kind is Kind.TRUTH:
            values = list(map(int, values)) if isinstance(values, list) else values.astype(int)
        yield Layout(["", " "]).lines([indices, values])


def _json(work: "Computation") -> Iterator[str]:
    """One document. If a case fails, it still ends properly, and `stopped` says why."""
    import json

    from fibnim.cli.eval_lines import Layout
    from fibnim.language.kinds import kind_of
    from fibnim.language.tree import Kind

    quote = '"' * (kind_of(work.tree) is not Kind.TRUTH)
    first, *others = (f'{json.dumps(name)}: "' for name in work.box)
    before = [",\n    {" + first, *(f'", {key}' for key in others), f'", "value": {quote}']
    layout = Layout(before, quote + "}")
    blocks = _started(work)
    head = json.dumps({"format": JSON_FORMAT, **game_json(work.rule)}, indent=2)
    yield head.removesuffix("\n}") + ',\n  "rows": ['
    failure = None
    try:
        for number, block in enumerate(blocks):
            lines = layout.lines(block)[number == 0 :]
            yield lines.replace(": True}", ": true}").replace(": False}", ": false}")
    except Undecided as error:
        failure = error
    tail = json.dumps({**_how_json(work), "stopped": failure and str(failure)}, indent=2)
    yield "\n  ]," + tail.removeprefix("{") + "\n"
    if failure is not None:
        raise failure


def _how_json(work: "Computation") -> dict[str, object]:
    methods = sorted(method.name.lower() for method in work.methods)
    return {"methods": methods, "by_theorem": work.by_theorem, "states": work.states}


def _say_how(work: "Computation") -> None:
    from fibnim.api.inputs import irregularity_note
    from fibnim.claims.evidence import BY_THEOREM
    from fibnim.integers import counted

    if ways := " and ".join(sorted(method.value for method in work.methods)):
        size = f" ({counted(work.states, 'state')})" * bool(work.states)
        complain(f"Found {ways}{size}" + f"; {BY_THEOREM}" * work.by_theorem + ".")
    if note := irregularity_note(work.rule):
        complain(note)
