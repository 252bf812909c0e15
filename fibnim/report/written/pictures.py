"""Which figures a report has, and what each shows in words. `figures` draws them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import TypeAlias

import msgspec

from fibnim.integers import counted
from fibnim.report.automaton_text import Diagram
from fibnim.report.written import game_charts
from fibnim.report.written.blocks import Picture
from fibnim.report.written.claim_results import size
from fibnim.report.written.document import Json

DrawnAutomaton: TypeAlias = tuple[Picture, Diagram]
Drawer: TypeAlias = Callable[[Json, str], str]

_NAMED_HEAPS = 20


@dataclass(frozen=True)
class Pictures:
    """Those of the catalogue's game."""

    positions: Picture
    gaps: tuple[Picture, ...]
    lengths: Picture
    staircases: Picture
    grundy: Picture


def pictures(document: Json) -> Pictures:
    positions, census, cutoffs, grundy = (
        document[key] for key in ("positions", "census", "cutoffs", "grundy")
    )
    first, last, step = census["rows"][0], census["rows"][-1], cutoffs["steps"][-1]
    means = dict.fromkeys(
        f"{row['mean_terms']:.2f} at factor {row['factor']}" for row in (first, last)
    )
    return Pictures(
        positions=Picture(
            "figures/positions.svg",
            f"Map of won and lost positions at factor {positions['factor']}, by heap and cap, for "
            f"heaps to {len(positions['least_wins'])}. Lost positions form columns, which reach "
            f"the opening cap at heaps {', '.join(map(str, lost_openings(positions)))}.",
        ),
        gaps=tuple(map(_gaps, census["rows"])),
        lengths=Picture(
            "figures/lengths.svg",
            "How many numerals have each number of terms, at each factor. The mean is "
            f"{' and '.join(means)}.",
        ),
        staircases=Picture(
            "figures/staircases.svg",
            f"The least gap and the lag against the factor, as two staircases. At factor "
            f"{step['cutoff']} the least gap is {step['least_gap']} and the lag is {step['lag']}.",
        ),
        grundy=Picture(
            "figures/grundy.svg",
            f"The largest Grundy value so far against the heap, at factor {grundy['factor']}. It "
            f"reaches {grundy['records'][-1][1]:,} by heap {size(grundy['max_heap'])}.",
        ),
    )


def automaton_pictures(document: Json) -> list[list[DrawnAutomaton]]:
    """Those of each of the document's theories."""
    numbers = count(1)
    return [
        [_automaton(next(numbers), each) for each in theory["automata"]]
        for theory in document["theories"]
    ]


def games_of_report(document: Json) -> Iterator[tuple[int, Json]]:
    return enumerate(document["games"], 1)


def game_pictures(number: int, game: Json) -> Iterator[tuple[Picture, Drawer]]:
    if (table := game["table"]) is None:
        return
    name, path = game["name"], f"figures/game-{number}"
    if len(game["position"]) > 1:
        across, up = game["position"][:2]
        alt = f"Map of the P-positions of {name}, by {across} and {up}{fixed_text(game)}."
        yield Picture(f"{path}.svg", alt), game_charts.position_map
        return
    outcomes = table["outcomes"][0][: game_charts.strip_length(game)]
    lost = [str(heap) for heap, outcome in enumerate(outcomes) if outcome == "P"]
    named = ", ".join(lost[:_NAMED_HEAPS] + ["..."] * (len(lost) > _NAMED_HEAPS)) or "none"
    alt = f"The P-positions of {name} below {len(outcomes)}: {named}."
    yield Picture(f"{path}.svg", alt), game_charts.strip
    if table["grundy"]:
        values = ", ".join("none" if v is None else str(v) for v in table["grundy"][:_NAMED_HEAPS])
        alt = f"The Grundy values of {name}, from heap 0: {values}, ..."
        yield Picture(f"{path}-grundy.svg", alt), game_charts.grundy


def fixed_text(game: Json) -> str:
    fixed = zip(game["position"][2:], game["table"]["fixed"], strict=True)
    values = ", ".join(f"{name} = {value}" for name, value in fixed)
    return f", at {values}" * bool(values)


def lost_openings(positions: Json) -> list[int]:
    """The heaps that only taking everything would win."""
    return [heap for heap, least in enumerate(positions["least_wins"], 1) if least == heap]


def _automaton(number: int, stored: Json) -> DrawnAutomaton:
    diagram = msgspec.convert(stored, Diagram)
    alt = (
        f"The automaton of {diagram.expression}, with {counted(diagram.states, 'state')}. "
        f"{diagram.reading}"
    )
    return Picture(f"figures/automaton-{number}.svg", alt), diagram


def _gaps(row: Json) -> Picture:
    return Picture(
        f"figures/gaps-{row['factor'].replace('/', '-over-')}.svg",
        f"Bar chart of index gaps at factor {row['factor']}. The least gap is {row['least_gap']}, "
        f"seen {counted(row['least_gap_count'], 'time')}; the commonest is "
        f"{row['commonest_gap']}; the lag is {row['lag']}.",
    )
