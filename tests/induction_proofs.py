"""Short ways to put a proof to the kernel."""

from fractions import Fraction

from fibnim.engines.induction.library import lemmas, new_library, read_lemmas
from fibnim.games.caps import Factor
from fibnim.kernel.check import check
from fibnim.kernel.induction.checker import Induction, Library
from fibnim.kernel.induction.proof import Proof, Use
from fibnim.kernel.theorem import Goal
from fibnim.language.parser import parse
from fibnim.language.statement import read_statement
from fibnim.language.theory import PRELUDE

TWO = Factor(Fraction(2))
LIBRARY = new_library()


def library_with(table):
    return Library(lemmas() | read_lemmas(table), beside=LIBRARY)


def theory_of(*definitions):
    theory = PRELUDE
    for definition in definitions:
        theory = theory.define(*definition.split(" = ", 1))
    return theory


def claim(
    holds,
    proof=(),
    *,
    given=None,
    rule=TWO,
    example=None,
    ranges=None,
    theory=PRELUDE,
    earlier=(),
    steps=(),
    every_factor=False,
    library=LIBRARY,
    **more,
):
    """`proof` is a `Proof`, or its uses, each as a name and the texts of its arguments."""
    statement = read_statement(holds, given, ranges, theory)
    if not isinstance(proof, Proof):
        uses = (Use(n, tuple(parse(a, theory=theory) for a in args)) for n, *args in proof)
        proof = Proof(tuple(uses), **more)
    example = dict.fromkeys(statement.names, 1) if example is None else example
    certificate = Induction(proof, library, example, steps)
    return check(Goal("it", statement, rule, every_factor), certificate, earlier)
