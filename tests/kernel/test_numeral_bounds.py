"""What the machines assume of a numeration, where only an unusual one shows a fault."""

from itertools import product

import pytest

from fibnim.kernel.automata.formula import Linear
from fibnim.kernel.automata.machines import machine_of
from fibnim.kernel.automata.numerals import numeral_system
from fibnim.numerals.numeration import read_numeration


@pytest.mark.parametrize("spec", ["zeckendorf", "1,5:1,1"])
def test_the_valid_numerals_are_on_one_track(spec):
    system = numeral_system(read_numeration(spec))
    assert system.valid.is_well_formed(system.radix, 1)


def test_a_difference_of_shifts_stays_open_while_one_can_overfill_its_place():
    numeration = read_numeration("1,5:1,1")
    system = numeral_system(numeration)

    def holds(constant, a, b):
        machine = machine_of(
            Linear((("shift", "a", 9), ("shift", "b", -9)), "==", constant), system
        )
        state = machine.start
        for letter in system.word([a, b]):
            if isinstance(state := machine.step(state, letter), bool):
                return state
        return machine.accepts(state)

    shift = [numeration.value([*numeration.figures(n), 0]) for n in range(12)]
    for a, b in product(range(12), repeat=2):
        difference = 9 * (shift[a] - shift[b])
        assert (holds(difference, a, b), holds(difference + 9, a, b)) == (True, False)
