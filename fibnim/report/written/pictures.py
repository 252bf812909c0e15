"""Which figures a report has, and what each shows in words. `charts` draws them."""

from dataclasses import dataclass
from itertools import count
from typing import TypeAlias

import msgspec

from fibnim.integers import counted
from fibnim.report.automaton_text import Diagram
from fibnim.report.written.blocks import Picture
from fibnim.report.written.claim_results import size
from fibnim.report.written.document import Json

# Every figure has had this in it, so it shows that a file is fibnim's to replace.
FIGURE_MARK = "<style>@media (prefers-color-scheme:dark){"

Automaton: TypeAlias = tuple[Picture, Diagram]


@dataclass(frozen=True)
class Pictures:
    positions: Picture
    gaps: tuple[Picture, ...]
    lengths: Picture
    staircases: Picture
    grundy: Picture
    automata: tuple[tuple[Automaton, ...], ...]
    """Those of each of the document's theories."""

    @property
    def every(self) -> list[Picture]:
        drawn = (picture for own in self.automata for picture, _ in own)
        return [self.positions, *self.gaps, self.lengths, self.staircases, self.grundy, *drawn]


def pictures(document: Json) -> Pictures:
    positions, census, cutoffs, grundy = (
        document[key] for key in ("positions", "census", "cutoffs", "grundy")
    )
    first, last, step = census["rows"][0], census["rows"][-1], cutoffs["steps"][-1]
    numbers = count(1)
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
        automata=tuple(
            tuple(_automaton(next(numbers), each) for each in theory["automata"])
            for theory in document.get("theories", ())
        ),
    )


def lost_openings(positions: Json) -> list[int]:
    """The heaps that only taking everything would win."""
    return [heap for heap, least in enumerate(positions["least_wins"], 1) if least == heap]


def _automaton(number: int, stored: Json) -> Automaton:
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
