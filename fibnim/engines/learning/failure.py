"""What is said when learning comes to nothing."""

from fibnim.errors import Undecided


class NoGuess(Undecided):
    """Each argument says what was tabulated in one system of numerals, and what came of it."""

    def __str__(self) -> str:
        tried = "; nor ".join(self.args)
        return f"no automaton was proved {tried} (which is not evidence that none exists)"
