"""A budget of steps, so that how far an engine goes does not depend on the machine's load."""

from dataclasses import dataclass

from fibnim.errors import LimitExceeded
from fibnim.integers import brief


class OutOfSteps(LimitExceeded):
    pass


@dataclass
class Budget:
    steps: int
    spent: int = 0

    @property
    def left(self) -> int:
        return self.steps - self.spent

    @property
    def shortage(self) -> str:
        return f"its work has a budget of {brief(self.steps)} steps"

    def spend(self, steps: int) -> None:
        self.spent += steps

    def require_some(self) -> None:
        if self.left <= 0:
            raise OutOfSteps(self.shortage)
