"""The search for a Lean proof of a printed claim: an automaton for each of its subformulas."""
# ruff: noqa: RUF001

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from fibnim.engines.lean import tables
from fibnim.engines.lean.formulas import (
    CONSTANT,
    HOLE,
    body_at,
    longest_number,
    opaque_parts,
    renamed,
    summands,
    variables,
    with_powers_worked_out,
)
from fibnim.engines.lean.rewriting import Rewriter
from fibnim.engines.lean.script import KERNEL, Known, Script
from fibnim.engines.lean.steps import SAME, function_of
from fibnim.engines.lean.tables import Numeration, TooLargeForLean
from fibnim.kernel.lean.printing import Printed
from fibnim.kernel.lean.terms import COMPARISONS, Term, name, show, term

_MOST_TRACKS = 7
_LONGEST_NUMBER = 20
_CONNECTIVES: Mapping[str, tuple[str, Callable[[bool, bool], bool]]] = {
    "∧": ("and", operator.and_),
    "∨": ("or", operator.or_),
    "→": ("implies", operator.le),
    "↔": ("iff", operator.eq),
}


@dataclass(frozen=True)
class _Decided:
    """An automaton, and the variable on each of its tracks."""

    known: Known
    tracks: tuple[str, ...]

    def on(self, tracks: Sequence[str]) -> Known:
        if len(tracks) > _MOST_TRACKS:
            raise TooLargeForLean(f"a part of it has more than {_MOST_TRACKS} variables")
        return self.known.view(len(tracks), [tracks.index(each) for each in self.tracks])


@dataclass(frozen=True)
class Found:
    """`failing` names the parts whose automata reject. Lean would refuse the text for them."""

    text: str
    failing: tuple[str, ...]
    automata: int
    effort: int


def find_proof(claim: Printed, numeration: Numeration, budget: int) -> Found:
    """Raises `NoAutomaton` or `TooLargeForLean`."""
    script = Script(numeration, budget)
    search = _Search(script, Rewriter(numeration, claim.definitions))
    answers = {part: search.decided(body).known for part, body in claim.parts.items()}
    proofs = ", ".join(f"{known.text}.holds {KERNEL}" for known in answers.values())
    last = f"theorem proof : statement :=\n  {f'⟨{proofs}⟩' if len(answers) > 1 else proofs}"
    failing = tuple(part for part, known in answers.items() if not known.table.accepting[0])
    return Found("\n".join([*script.lines, last]) + "\n", failing, script.automata, script.effort)


class _Search:
    def __init__(self, script: Script, rewriter: Rewriter) -> None:
        self._script, self._rewriter = script, rewriter
        self._numeration = script.numeration
        self._done: dict[Term, _Decided] = {}

    def decided(self, formula: Term) -> _Decided:
        """Formulas that differ only in their names share an automaton."""
        ours = {f"x{place}": each for place, each in enumerate(variables(formula))}
        canonical = renamed(formula, {each: name(own) for own, each in ours.items()})
        if canonical not in self._done:
            self._done[canonical] = self._restated(canonical, *self._solved(canonical))
        found = self._done[canonical]
        return _Decided(found.known, tuple(ours[each] for each in found.tracks))

    def _restated(self, formula: Term, found: _Decided, proof: str, *operands: Term) -> _Decided:
        tracks = tuple(dict.fromkeys([*found.tracks, *variables(formula)]))
        values = {each: name(f"(e {track} : Int)") for track, each in enumerate(tracks)}
        proof = proof.format(*(f"({show(renamed(each, values)).strip()})" for each in operands))
        known = self._script.restated(found.on(tracks), show(renamed(formula, values)), proof)
        return _Decided(known, tracks)

    def _solved(self, formula: Term) -> tuple[_Decided, str, *tuple[Term, ...]]:
        """An automaton for an equivalent formula, and the proof of that with its operands."""
        head, args = formula.head, formula.args
        if longest_number(formula) > _LONGEST_NUMBER:
            raise TooLargeForLean("a constant in it is too large")
        if (plain := with_powers_worked_out(formula)) != formula:
            return self.decided(plain), SAME
        if head == "¬":
            inner = self.decided(args[0])
            return _Decided(inner.known.negated(), inner.tracks), SAME
        if head in _CONNECTIVES:
            return self._joined(formula), SAME
        if head == "natural" and not self._rewriter.indices.binds_index(formula):
            return self._projected(formula), SAME
        if head in ("True", "False"):
            return self.decided(term("≤" if head == "True" else "<", 0, 0)), "by grind"
        if head in COMPARISONS and head != "≠" and not opaque_parts(*args):
            return self._linear(formula), "by weigh"
        if found := self._primitive(formula):
            return found
        step = self._rewriter.step(formula)
        return self.decided(step.result), step.proof, *step.operands

    def _joined(self, formula: Term) -> _Decided:
        tracks = tuple(variables(formula))
        one = self.decided(formula.args[0]).on(tracks)
        if formula.head == "∧" and not any(one.table.accepting):
            return _Decided(Known(f"({one.text}.empty {KERNEL})", one.table), tracks)
        other = self.decided(formula.args[1]).on(tracks)
        word, op = _CONNECTIVES[formula.head]
        machine = tables.product(op, one.table, other.table)
        return _Decided(self._script.checked(f"{one.text}.{word} {other.text}", machine), tracks)

    def _projected(self, formula: Term) -> _Decided:
        tracks = tuple(variables(formula))
        inner = self.decided(body_at(formula, HOLE)).on((HOLE.name, *tracks))
        machine, zeros = tables.subsets(inner.table, self._numeration)
        known = self._script.checked(f"{inner.text}.project {zeros} {KERNEL}", machine)
        return _Decided(known, tracks)

    def _linear(self, formula: Term) -> _Decided:
        left, right = formula.args[::-1] if formula.head in (">", "≥") else formula.args
        parts = summands(term("-", left, right))
        bound = -parts.pop(CONSTANT, 0) - (formula.head in ("<", ">"))
        if len(parts) > _MOST_TRACKS or max(map(abs, [bound, *parts.values()])) >= 2**24:
            raise TooLargeForLean("a sum in it is too large")
        order = sorted(parts, key=parts.__getitem__)
        coefficients, equal = [parts[each] for each in order], formula.head == "="
        text = f"linear {self._numeration.name} {coefficients} {str(equal).lower()} ({bound})"
        machine = tables.linear(self._numeration, coefficients, equal, bound)
        return _Decided(self._script.checked(text, machine), tuple(each.name for each in order))

    def _primitive(self, formula: Term) -> tuple[_Decided, str] | None:
        numeration = self._numeration
        match formula:
            case Term("=", (Term("number", name=r), Term("%", (call, Term(name=m))))):
                if function_of(call) != "index":
                    return None
                text, proof = f"indexModulo {numeration.name} {m} {r}", f"eq_index {m} {r}"
                machine, args = tables.index_modulo(int(m), int(r)), call.args
            case Term("=", (value, call)) if function_of(call) == "shift":
                text, proof = f"shifting {numeration.name}", "eq_shift"
                machine, args = tables.shifting(numeration), (*call.args, value)
            case Term("=", (value, call)) if function_of(call) in ("smallest", "largest"):
                own, proof = f"{function_of(call)}Term", f"eq_{function_of(call)}"
                text, machine = f"{own} {numeration.name}", tables.about_terms(own)
                args = (*call.args, value)
            case Term(args=args) if function_of(formula) == "has_term":
                text, proof = f"hasTerm {numeration.name}", SAME
                machine = tables.about_terms("hasTerm")
            case Term(args=(take, heap)) if function_of(formula) == "is_tail":
                text, proof = f"tail {numeration.name}", "is_tail_iff"
                machine, args = tables.about_terms("tail"), (heap, take)
            case _:
                return None
        if any(arg.head != "name" for arg in args):
            return None
        known = self._script.checked(text, machine)
        return _Decided(known, tuple(arg.name for arg in args)), proof
