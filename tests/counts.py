"""The counting kernel with no search around it, and automata that are found once."""

from fractions import Fraction
from functools import cache

from induction_proofs import theory_of

from fibnim.engines.automata.settings import lemmas_for
from fibnim.engines.counting import sources
from fibnim.engines.counting.proving import ProofSearch
from fibnim.engines.learning.guessing import Learner
from fibnim.games.caps import Factor
from fibnim.kernel.automata.rule_numerals import rule_numeration
from fibnim.kernel.counting.graphs import Automata, refusal
from fibnim.kernel.counting.products import Product
from fibnim.kernel.counting.values import Evaluating, Way
from fibnim.language.model import Model
from fibnim.language.parser import parse
from fibnim.numerals.numeration import read_numeration

THEORY = theory_of(
    "ones(n) = terms(n)",
    "twice(n) = ones(n) + ones(n)",
    "upto(n) = sum(i for i in range(n))",
    "first(a, b) = a",
    "par(n) = 0 if n == 0 else 1 - par(n - 1)",
)


def tree_of(text):
    return parse(text, theory=THEORY)


def context_of(names, *conditions):
    return Product(tuple(names), tuple(map(tree_of, conditions)))


@cache
def _prover(factor):
    """Of a factor, or of a numeration's name."""
    if str(factor)[0].isalpha() or ":" in str(factor):
        return Learner(Factor(Fraction(2)), read_numeration(factor), 20_000)
    rule = Factor(Fraction(factor))
    return Learner(rule, rule_numeration(rule), 20_000)


@cache
def _automaton(factor, tree, names):
    automaton, decision = _prover(factor).automaton(tree, names)
    if decision.strides:
        raise refusal("a name serves both as a number and as an index")
    return automaton


class Unchecked(Automata):
    def __init__(self, factor=2):
        super().__init__(_prover(factor).rule, _prover(factor).numeration)
        self.factor = factor

    def automaton(self, tree, names):
        return _automaton(self.factor, tree, names)


def searched(rule, kind=sources.Unchecked):
    numeration = rule_numeration(rule)
    return kind(Learner(rule, numeration, lemmas=lemmas_for(rule, numeration, parse("wins(1, 1)"))))


def proof_of(statement, rule):
    return ProofSearch(statement, searched(rule)).decide(None)


class Plainly(Evaluating):
    """`by` takes any way, and the parts are left to the interpreter."""

    automata = None

    def __init__(self, factor=2):
        self.automata = Unchecked(factor)
        self.model = Model(self.automata.model.rule)

    def value(self, tree, case):
        return self.by(Way.PLAINLY, tree, case)
