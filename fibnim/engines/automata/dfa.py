from fibnim.engines.automata.budget import TooLarge as TooLarge
from fibnim.engines.automata.minimising import minimised as minimised


def from_plain(automaton: object) -> object:
    return automaton
