"""A certification in prose. The lemmas' statements are printed from the trees that were checked."""

from math import floor

from fibnim.games.caps import Factor
from fibnim.kernel.induction.checker import CheckedProof
from fibnim.numerals.growth import decimal_text, growth_root
from fibnim.numerals.recurrence import Recurrence
from fibnim.numerals.system import numerals_of
from fibnim.store.induction_prose import lemma_text

_ROWS_SHOWN = 60

_FACTOR_PROOF = """\
# The take-away game with factor {c}

A move takes at least one counter, and at most {c} times the previous move. The opener may take
anything but the whole heap. Whoever cannot move loses.

The *digits* are a(0) = 1 and a(k + 1) = a(k) + a(m), where the *source* m is the least index with
{c} a(m) >= a(k). The *lag at k* is k + 1 - m. A heap's *numeral* is its greedy sum of digits.

## Theorem

1. With a heap n >= 1 and at most q allowed, the mover wins exactly when the smallest term of n's
   numeral is at most q. Taking that term then wins.
2. The opener loses a heap n >= 1 exactly when it is a digit.
3. The indices of a numeral's terms differ by at least {d}, and in heap {d2} by exactly that.
4. a(n) = a(n - 1) + a(n - {lag}) for every n >= {start}, and this holds from no earlier index.
5. A real factor has these digits exactly when it is at least {low} and less than {high}.

The recurrence's characteristic equation is x^{lag} = x^{lag_less} + 1. Its one root above 1 is at
least {root_low} and less than {root_high}.

## Proof

The lemmas named here are stated and proved in [lemmas.md]({general}lemmas.md).

**Parts 1 and 2** hold for every cap function that never falls and allows the last take again
(Whinihan, 1963, for factor 2; Schwenk, 1970, in general), and a factor is one
(`factor_is_regular`). Taking the smallest term leaves a smallest term that the reply cannot reach
(`smallest_is_separated`). Taking less leaves one that it can (`smaller_take_is_answered`). Strong
induction on the heap gives part 1 (`pair_rule`). The opening cap n - 1 is short of the smallest
term only when that term is n, which is part 2 (`opener`).

**Part 3.** Neighbouring terms are at least the upper one's lag apart. The lag is {d} at index {d},
no smaller index has a second term, and the lag never falls (`gap_is_at_least_floor`). Heap {d2} is
a({d}) + a(0) (`gap_is_attained`).

**Part 4.** Listing the digits from their definition gives this window{abridged}:

| k | a(k) | source | lag at k |
|---:|---:|---:|---:|
{rows}

The lag is {lag} at index {first} and again at index {last}{before}.
A lag that lasts for as many steps
as it is long lasts for ever (`window_holds_for_ever`), because the inequalities that pick each
source are linear, and the recurrence adds them up. So the lag is {lag} from index {first} on, which
is the recurrence from n = {start} (`certificate_is_sound`).

**Part 5.** A factor x picks the same source m at index k exactly when x a(m - 1) < a(k) <= x a(m),
with no left-hand condition when m = 0. Over k = 0 to {last}, the greatest a(k) / a(m) is {low}, and
the least a(k) / a(m - 1) is {high}. A factor outside that interval picks another source somewhere
in the window, and so has other digits. A factor inside it has the same window. The lemmas of part 4
hold for every real factor, so it has the same recurrence, and so the same digits. (Such intervals
were studied by Rubinstein-Salzedo and Sarkar, 2020.)

## What was checked by machine

The window and the interval's ends were checked in plain integers. Every other step is an SMT-LIB
file that z3 and cvc5 both found unsatisfiable: the conclusions are in `obligations/`, and the
lemmas are in `{general}obligations/`. Each file names its logic. Another solver needs that logic,
and may give up where it is nonlinear. The last three sentences of the argument for part 5 combine
these results, and are not a separate obligation. `fibnim recheck` on this folder does it all again.
"""

_LEMMAS = """\
# Definitions and lemmas

These do not depend on the factor. Statements are in fibnim's claim language, and hold for all
integers in their brackets. `reply(t)` is the cap after a take of t, `digit(k)` is a(k), `source(k)`
is the index m with a(k + 1) = a(k) + a(m), and `top(n)` is the index of n's largest term.

Each lemma has a file in `obligations/`, which asserts its premise, the listed instances and the
negation of its conclusion. An induction has a second file, `NAME.descent.smt2`, which shows that
the hypothesis is used only at smaller arguments.
"""


def factor_proof(recurrence: Recurrence, *, general: str) -> str:
    """`general` is the path from this text to the folder that holds the lemmas."""
    lag, first = recurrence.lag, recurrence.start - 1
    last, numerals = first + lag, numerals_of(Factor(recurrence.factor))
    whole = last < _ROWS_SHOWN
    shown = range(last + 1) if whole else (0, 1, first - 1, first, first + 1, last - 1, last)
    rows = (
        f"| {k} | {numerals.digit(k)} | {numerals.source(k)} | {k + 1 - numerals.source(k)} |"
        for k in shown
    )
    root_low, root_high = map(decimal_text, growth_root(lag))
    return _FACTOR_PROOF.format(
        c=recurrence.factor,
        d=floor(recurrence.factor),
        d2=floor(recurrence.factor) + 2,
        lag=lag,
        lag_less=lag - 1,
        start=recurrence.start,
        first=first,
        last=last,
        before=f", and it is smaller at index {first - 1}" if first else "",
        low=recurrence.low,
        high=recurrence.high,
        root_low=root_low,
        root_high=root_high,
        rows="\n".join(rows),
        abridged="" if whole else ", of which only some rows are shown",
        general=general,
    )


def lemma_proofs(lemmas: list[CheckedProof]) -> str:
    return lemma_text(_LEMMAS, lemmas)
