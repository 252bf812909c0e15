"""What is said when learning comes to nothing."""

from fibnim.errors import Undecided
from fibnim.kernel.automata.unknowns import Unknown


class NoGuess(Undecided):
    """Each of `tried` says what was tabulated, in which numerals, and what came of it."""

    def __init__(self, unknown: Unknown, *tried: str) -> None:
        super().__init__(unknown, *tried)
        self.unknown, self.tried = unknown, tried

    def __str__(self) -> str:
        tried = "; nor ".join(self.tried)
        return f"no automaton was proved {tried} (which is not evidence that none exists)"
