"""`discover`: from a game's rules to a solution that a person can read, and its proof."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from os import PathLike, fspath
from os.path import isfile
from pathlib import Path

from msgspec.structs import replace as replace_fields

from fibnim import limits
from fibnim.answers import NotYesOrNo
from fibnim.api.automaton import Diagram, diagram_of
from fibnim.api.inputs import FactorLike, SizeLike, read_rule
from fibnim.api.run_options import read_names
from fibnim.claims.named_games import UNNAMED, read_named_game, unnamed_game
from fibnim.claims.verdicts import Result, Verdict
from fibnim.discovery.claim_file import claim_file
from fibnim.discovery.elimination import pattern_of
from fibnim.discovery.listing import first_positions
from fibnim.discovery.search import EventualPeriod, FittedFormula, FormulaSearch
from fibnim.discovery.words import in_words
from fibnim.engines.guessing.formulas import Candidate, matches
from fibnim.engines.guessing.tables import Tables
from fibnim.errors import Exit, InvalidInput, LimitExceeded, Undecided
from fibnim.integers import counted
from fibnim.language.game import Game
from fibnim.language.games import read_entry, read_game
from fibnim.language.numeral_functions import numeration_of
from fibnim.language.printing import text_of
from fibnim.language.tree import TRUE, Name, all_of, apply, unused_name
from fibnim.numerals.numeration import read_numeration
from fibnim.progress import Progress, silent
from fibnim.reading import read_flag, read_path, read_progress, read_size
from fibnim.report.wording import reach
from fibnim.store.folder import ProofFolder

_USUAL_NUMBERS = 3
_STATES = 500_000


@dataclass(frozen=True)
class Discovery(NotYesOrNo):
    """`lost` is true exactly at the P-positions, or `grundy` is the Grundy value, in `numeration`.

    The verdict is `proved`; `checked`, if the answer fits a stated table and has no proof; or
    `unknown`. Where only an `automaton` is proved, that is the answer.

    `first` has the lowest P-positions; or the lowest positions, whose Grundy values are `values`.
    `heading` says which. `table` is how far the game was tabulated, and `tried` what was looked
    for. `results` are those of the claims that were put to the provers.
    """

    verdict: Verdict
    words: str
    lost: str | None = None
    grundy: str | None = None
    numeration: str | None = None
    period: int | None = None
    preperiod: int | None = None
    automaton: Diagram | None = None
    heading: str = ""
    first: tuple[tuple[int, ...], ...] = ()
    values: tuple[int, ...] = ()
    table: str | None = None
    tried: tuple[str, ...] = ()
    results: tuple[Result, ...] = field(default=(), repr=False)
    notes: tuple[str, ...] = ()

    @property
    def exit_code(self) -> Exit:
        return Exit.UNDECIDED if self.verdict is Verdict.UNKNOWN else Exit.OK


class DiscoveryInterrupted(KeyboardInterrupt):
    """Ctrl-C stopped the search. `best` is what it had found by then."""

    def __init__(self, best: Discovery) -> None:
        super().__init__()
        self.best = best


def discover(
    game: str | PathLike[str] | None = None,
    *,
    moves: str | Iterable[str] | None = None,
    position: str | Iterable[str] | None = None,
    given: str | None = None,
    misere: bool = False,
    grundy: bool = False,
    numeration: str | None = None,
    heaps: SizeLike | None = None,
    factor: FactorLike | None = None,
    rule: str | None = None,
    out: str | PathLike[str] | None = None,
    lean: bool = False,
    progress: Progress = silent,
) -> Discovery:
    """Find and prove the P-positions of a game, or its Grundy values, from its rules alone.

    `game` is a built-in name, `FILE`, `FILE:NAME` or `octal:CODE`; or else give its `moves`.

    >>> found = discover(moves="n - t for t in (2, 5, 7) if t <= n")
    >>> print(found.verdict, found.lost)
    proved n % 22 in (0, 1, 4, 10, 13, 14)
    """
    played = _with_heaps(
        _read_game(game, moves, position, given, read_flag(misere, "misere")), heaps
    )
    if (factor, rule) != (None, None) and not played.needs_rule:
        raise InvalidInput("this game's moves follow no cap rule; drop --factor and --rule")
    chosen = None if numeration is None else read_numeration(numeration)
    tables = Tables(played, read_rule(factor, rule), read_flag(grundy, "grundy"), chosen)
    folder = None
    if out is not None:
        source = (
            f"discover {played.name} {played.position} {grundy} {_file_of(game) or moves or game}"
        )
        folder = ProofFolder(read_path(out, "--out"), source=source, inputs=[_file_of(game)])
    search = FormulaSearch(tables, read_progress(progress), lean=read_flag(lean, "lean"))
    try:
        search.run()
        diagram = None if search.best or search.period else _automaton(search)
    except KeyboardInterrupt as stop:
        if type(stop) is not KeyboardInterrupt:
            raise
        best = _discovery(search, None)
        if best.verdict is Verdict.UNKNOWN:
            best = replace(best, words="the search was stopped before it found a solution.")
        raise DiscoveryInterrupted(best) from None
    found = _discovery(search, diagram)
    if folder is None:
        return found
    kept = [(each.claim, each.result) for each in (search.best, search.period) if each]
    results = [result for _, result in kept if result is not None]
    claims = [replace(claim, expect=r.verdict) for claim, r in kept if r is not None]
    drawing = None if found.automaton is None else found.automaton.svg()
    notes = folder.write(results, claim_file(played, claims, tables.rule), drawing)
    return replace(found, notes=(*found.notes, *notes))


def _read_game(
    game: str | PathLike[str] | None,
    moves: str | Iterable[str] | None,
    position: str | Iterable[str] | None,
    given: str | None,
    misere: bool,
) -> Game:
    if (game is None) == (moves is None):
        raise InvalidInput(
            "give either a game, as FILE, FILE:NAME, octal:CODE or a built-in name, or its moves, "
            "as in --moves 'n - t for t in (1, 3, 4) if t <= n'"
        )
    if game is None:
        listed = read_names(position or "n", "a position's numbers")
        names = [name for each in listed for name in re.split(r"[\s,]+", each.strip("() \t"))]
        table = {"position": names, "moves": read_names(moves, "moves"), "given": given}
        return unnamed_game(read_entry({"name": UNNAMED, "misere": misere, **table}))[0]
    if position is not None or given is not None:
        raise InvalidInput("--position and --given go with --moves; a named game has its own")
    named, theory = read_named_game(game)
    if not misere or named.misere:
        return named
    return read_game(replace_fields(named.entry, name=f"misere_{named.name}", misere=True), theory)


def _with_heaps(game: Game, heaps: SizeLike | None) -> Game:
    if not game.many:
        if heaps is not None:
            raise InvalidInput(f"{game.name} has a fixed number of heaps; drop --heaps")
        return game
    shared = len(game.position) - 1
    count = (
        max(_USUAL_NUMBERS - shared, 1) if heaps is None else read_size(heaps, "--heaps", least=1)
    )
    if shared + count > limits.CLAIM_VARIABLES:
        raise LimitExceeded(
            f"a position has at most {limits.CLAIM_VARIABLES} numbers; lower --heaps"
        )
    return game.with_heaps(count)


def _file_of(game: str | PathLike[str] | None) -> Path | None:
    text = fspath(game or "")
    return next((Path(path) for path in (text, text.rpartition(":")[0]) if isfile(path)), None)


def _automaton(search: FormulaSearch) -> Diagram | None:
    """The last resort. One that reads a single heap may still make a short pattern."""
    tables, tree = search.tables, search.asked
    game = tables.game
    search.progress("learning an automaton", 0, 1)
    if tables.grundy:
        tree = apply("==", tree, Name(unused_name("value", tree)))
    try:
        meant = all_of(game.given, tree)
        diagram = diagram_of(meant, tables.rule, _STATES, tables.numeration, total=True)
    except (Undecided, LimitExceeded):
        search.tried["automata"] = None
        return None
    if len(diagram.variables) == 1 and (
        pattern := pattern_of(diagram.transitions, diagram.accepting)
    ):
        numeration = read_numeration(diagram.numeration)
        search.offer(Candidate(matches(Name(game.position[0]), pattern, numeration)))
        search.settle()
    return diagram


def _discovery(search: FormulaSearch, diagram: Diagram | None) -> Discovery:
    found = Discovery(
        Verdict.UNKNOWN,
        "no solution was found.",
        tried=tuple(search.tried),
        results=tuple(search.results),
    )
    if search.table is None:
        return found
    heading, first, values = first_positions(search.table)
    found = replace(found, heading=heading, first=tuple(first), table=search.table.reach)
    if search.tables.grundy:
        found = replace(found, values=tuple(values))
    if search.best and (search.best.is_proved or diagram is None):
        found = _with_formula(found, search, search.best)
    if diagram is not None:
        size = counted(diagram.states, "state")
        what = "each position with its Grundy value" if search.tables.grundy else "the P-positions"
        found = replace(
            found,
            verdict=Verdict.PROVED,
            words=f"an automaton with {size} accepts exactly {what}{_where(search.tables)}.",
            automaton=diagram,
            numeration=diagram.numeration,
        )
    return found if search.period is None else _with_period(found, search.period, search.tables)


def _where(tables: Tables) -> str:
    """The positions and the rule that an answer is for."""
    given = "" if tables.game.given == TRUE else f", for all {text_of(tables.game.given)}"
    return given + f", at {tables.rule.title}" * tables.game.needs_rule


def _with_formula(found: Discovery, search: FormulaSearch, best: FittedFormula) -> Discovery:
    tables, text = search.tables, text_of(best.formula)
    said = in_words(best.candidate.formula, best.candidate.phrases)
    words = f"the Grundy value is {said}" if tables.grundy else f"the mover loses {said}"
    words += _where(tables)
    if best.result is None:
        words += f". That is true for {found.table}, and not proved"
    elif not best.is_proved:
        words += f". That is {reach(best.result)}"
    numeration = numeration_of(best.formula)
    return replace(
        found,
        verdict=Verdict.PROVED if best.is_proved else Verdict.CHECKED,
        words=words if words.endswith("...") else f"{words}.",
        lost=None if tables.grundy else text,
        grundy=text if tables.grundy else None,
        numeration=None if numeration is None else numeration.spec,
    )


def _with_period(found: Discovery, repeats: EventualPeriod, tables: Tables) -> Discovery:
    said = f"values have period {repeats.period:,} from heap {repeats.preperiod:,} on"
    found = replace(found, period=repeats.period, preperiod=repeats.preperiod)
    doubt = "" if repeats.result.verdict is Verdict.PROVED else f" That is {reach(repeats.result)}."
    if found.grundy is not None:
        return replace(found, words=f"{found.words} The {said}.{doubt}")
    words = f"the Grundy {said}{_where(tables)}, and are too many to write as a formula.{doubt}"
    return replace(found, verdict=repeats.result.verdict, words=words)
