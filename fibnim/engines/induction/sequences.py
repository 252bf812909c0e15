"""Instances for a goal about `fib(k)`, `digit(k)`, powers or sums: everything near its indices.

Each sequence is known by a linear recurrence. So the recurrence is put in at every index from the
least in sight to the greatest, and heaps that are made of such terms have their numerals spelt out.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from fibnim.engines.induction.samples import Samples, value_of
from fibnim.engines.induction.terms import Terms, applications, head_and_args, linear, plus, written
from fibnim.kernel.induction.proof import UNFOLD, Use
from fibnim.language.functions import FUNCTIONS
from fibnim.language.kinds import kind_of, sources
from fibnim.language.tree import (
    Apply,
    Call,
    Function,
    Kind,
    Number,
    Over,
    Recur,
    Source,
    Tree,
    apply,
    free_names,
    has_loop,
    substitute,
)
from fibnim.numerals.recurrence import Recurrence

LONGEST_LAG = 40
_WIDEST_WINDOW, _TERMS_PEELED = 200, 7
_OF_A_CONSTANT = ("terms", "smallest", "is_digit", "shift", "index")


@dataclass(frozen=True)
class Member:
    """A term of a sequence, at index `stem + offset`. The stem has no constant in it."""

    sequence: Hashable
    stem: Tree
    offset: int


def member(tree: Tree, terms: Terms) -> Member | None:
    sequence: Hashable
    match tree:
        case Apply("fib" | "digit" as sequence, (index,)):
            pass
        case Apply("**", (sequence, index)):
            sequence = terms.tidy(sequence)
        case Call(sequence, (index,)) if weights_of(sequence):
            pass
        case Over("sum", _, low, index):
            shape, parts = head_and_args(tree)
            sequence = shape, tuple(map(terms.number, (low, *parts[2:])))
        case _:
            return None
    multiples, offset = linear(terms.tidy(index))
    return Member(sequence, terms.tidy(written(multiples, 0)), offset) if multiples else None


def weights_of(function: Function) -> dict[int, int]:
    """If a definition ends in a linear recurrence: the weight of the term that many back."""
    body = function.body
    while isinstance(body, Apply) and body.op == "if":
        body = next((part for part in body.args[1:] if has_loop(part)), None)
    multiples, constant = ({}, 0) if body is None else linear(body)
    weights = {}
    for term, times in multiples.items():
        if not isinstance(term, Recur) or len(term.args) != 1 or constant:
            return {}
        stem, offset = linear(apply("-", *term.caller, *term.args))
        if stem or not 0 < offset <= LONGEST_LAG:
            return {}
        weights[offset] = times
    return weights


def at(stem: Tree, offset: int) -> Tree:
    return written(linear(stem)[0], offset)


def evaluated(call: Tree, value: object) -> Tree:
    """The fact that `call` has that value."""
    if isinstance(value, bool):
        return call if value else apply("not", call)
    assert isinstance(value, int)
    return apply("==", call, value)


@dataclass
class Windows:
    """`recurrence` is None unless the proof may use it. `sums` have a step of their own."""

    terms: Terms
    samples: Samples
    recurrence: Recurrence | None
    sums: Sequence[tuple[str, Over]] = ()
    uses: list[Use] = field(default_factory=list)
    computed: list[Tree] = field(default_factory=list)
    # The last terms of the goal's sums, which need lemmas as the goal's own terms do.
    summands: list[Tree] = field(default_factory=list)
    _spans: dict[tuple[Hashable, Tree], tuple[int, int, Tree]] = field(default_factory=dict)

    def fill(self, goal: Tree, hypotheses: Sequence[Tree]) -> None:
        self._note(goal, *hypotheses)
        for (_, stem), (low, high, example) in list(self._spans.items()):
            if isinstance(example, Over):
                for offset in range(high, max(low - 2, high - _WIDEST_WINDOW), -1):
                    self._unfold(replace(example, high=at(stem, offset)))
        if self.recurrence is not None:
            self._spell_numerals(goal, hypotheses, self.recurrence)
        for (_, stem), (low, high, example) in self._spans.items():
            low -= 2 * self.recurrence.lag if self.recurrence and sources(example) else 2
            for offset in range(max(low, high - _WIDEST_WINDOW), high + 2):
                self.uses += self._about(example, at(stem, offset))

    def _note(self, *trees: Tree) -> None:
        for tree in applications(*trees):
            if (found := member(tree, self.terms)) is not None:
                key, offset = (found.sequence, found.stem), found.offset
                low, high, example = self._spans.get(key, (offset, offset, tree))
                self._spans[key] = min(low, offset), max(high, offset), example

    def _unfold(self, total: Over) -> None:
        self.uses.append(Use(UNFOLD, (total,)))
        self.summands.append(substitute(total.body, {total.name: plus(total.high, -1)}))
        self._note(self.summands[-1])

    def _about(self, example: Tree, index: Tree) -> Iterator[Use]:
        match example:
            case Apply("fib"):
                yield from (Use(name, (index,)) for name in ("fibonacci", "fibonacci_is_positive"))
            case Call(function):
                yield Use(UNFOLD, (Call(function, (index,)),))
            case Apply("**", (base, _)):
                yield from (Use(name, (base, index)) for name in ("power", "power_is_positive"))
                if base == Number(-1):
                    yield Use("sign_alternates", (index,))
            case Apply("digit") if self.recurrence is not None:
                for name in ("recurrence", "digit_exceeds_index", "step_of_one"):
                    yield Use(name, (index,))
                if named := {1: "doubling_digits", 2: "fibonacci_digits"}.get(self.recurrence.lag):
                    yield Use(named, (index,))
                for name, _ in self.sums:
                    yield Use(name, (index, apply("digit", apply("source", index))))
                    yield from (Use(n, (index,)) for n in ("lag_settles", "next_digit"))
                    yield Use("peel", (index, apply("digit", index)))

    def _spell_numerals(self, goal: Tree, hypotheses: Sequence[Tree], found: Recurrence) -> None:
        stems = list(dict.fromkeys(stem for _, stem in self._spans))
        # Where a sequence is the digits by another name, they are needed at the same places.
        for (sequence, stem), (low, high, _) in list(self._spans.items()):
            if (sequence, found.lag) in (("fib", 2), (Number(2), 1)):
                self._note(*(apply("digit", at(stem, offset)) for offset in (low - 2, high)))
        known = {self.samples.far_values(heap) for heap in _heaps(goal, *hypotheses)}
        for heap in _heaps(goal, *self.summands[:2]):
            for _ in range(_TERMS_PEELED):
                if (top := self.samples.as_index(apply("top", heap), stems)) is None:
                    break
                self.uses.append(Use("peel", (top, heap)))
                self._note(apply("digit", top))
                heap = self.terms.tidy(apply("-", heap, apply("digit", top)))
                values = self.samples.far_values(heap)
                if values and len(set(values)) == 1:
                    self._compute_at(values[0])
                    break
                if values in known:
                    break
        if self.sums:
            self._compute_at(0)
            tops = [use.args[0] for use in self.uses if use.name == "peel"][:1]
            digits = [apply("digit", plus(top, n)) for top in tops for n in (0, 1, -1)]
            for _, total in self.sums:
                self.summands += [substitute(total.body, {total.name: each}) for each in digits]
                self.uses += [Use(UNFOLD, (replace(total, high=Number(n)),)) for n in (0, 1)]

    def _compute_at(self, heap: int) -> None:
        for call in (apply(op, heap) for op in _OF_A_CONSTANT):
            if (value := value_of(call, self.samples.model)({})) is not None:
                self.computed.append(evaluated(call, value))


def _heaps(*trees: Tree) -> list[Tree]:
    """The arguments whose numerals matter."""
    heaps = []
    for call in applications(*trees):
        if isinstance(call, Apply) and call.op in FUNCTIONS and kind_of(call) is not Kind.RATIO:
            function = FUNCTIONS[call.op]
            if function.source in (Source.NUMERALS, Source.RULES):
                named = zip(function.parameters, call.args, strict=False)
                heap = next((arg for name, arg in named if name == "heap"), Number(0))
                heaps += [apply("-", heap, 1) if call.op == "misere_wins" else heap]
    return [heap for heap in dict.fromkeys(heaps) if free_names(heap)]
