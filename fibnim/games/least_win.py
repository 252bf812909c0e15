"""The least winning take of every heap, from the rules alone and in plain integers.

A take t wins from heap n when (n - t, reply(t)) is lost, that is, when heap n - t has no winning
take within reply(t). While `reply` never falls, a heap that is out of use as a target stays so.
If heap m will not do, the next to try is then m's own target, since all between were out of use at
m already. Each heap costs constant amortised time.
"""

from array import array
from functools import cache
from threading import Lock

from fibnim import limits
from fibnim.errors import LimitExceeded
from fibnim.games.caps import Rule
from fibnim.integers import brief

NO_TAKE = 0


class LeastWins:
    """A table of least winning takes, with the whole heap allowed, that grows on demand.

    Threads may share one. Entries are only appended, so only growing it needs the lock.
    """

    def __init__(self, rule: Rule, *, misere: bool = False) -> None:
        self._rule = rule
        self._misere = misere
        self.table = array("i", [NO_TAKE])
        self._reply = cache(rule.reply)
        self._last_reply = 0
        self._replies = [0]
        self._falls_at: int | None = None
        self._growing = Lock()

    def least(self, heap: int) -> int:
        """The least winning take, or `NO_TAKE` if none wins."""
        if heap >= len(self.table):
            with self._growing:
                self._extend(heap)
        return self.table[heap]

    def wins(self, heap: int, cap: int) -> bool:
        return (self._misere and heap == 0) or NO_TAKE < self.least(heap) <= cap

    def _extend(self, last: int) -> None:
        if last > limits.RULES_HEAP:
            raise LimitExceeded(
                f"the rules alone decide heaps up to {brief(limits.RULES_HEAP)}, "
                f"not {brief(last)}; use a smaller heap"
            )
        least, reply, watch = self.table, self._reply, not self._rule.regular
        for heap in range(len(least), last + 1):
            if watch and self._has_fallen(heap, last):
                least.append(self._try_each_take(heap))
                continue
            take = 1
            while NO_TAKE < (answer := least[heap - take]) <= reply(take):
                take += answer
            # In misère play heap 0 is won for the mover, so it is nobody's target.
            least.append(NO_TAKE if take == heap and self._misere else take)

    def _try_each_take(self, heap: int) -> int:
        least, replies = self.table, self._replies
        replies.extend(map(self._rule.reply, range(len(replies), heap + 1)))
        for take in range(1, heap):
            if not NO_TAKE < least[heap - take] <= replies[take]:
                return take
        # Misère play never gets here: a rule falls at 2 or later, and leaving one counter wins.
        return heap

    def _has_fallen(self, take: int, last: int) -> bool:
        """Whether `reply` falls by `take`. After a fall, only trying each take is right."""
        if self._falls_at is None:
            if (cap := self._rule.reply(take)) >= self._last_reply:
                self._last_reply = cap
                return False
            self._falls_at = take
        if last > limits.FALLING_RULE_HEAP:
            raise LimitExceeded(
                f"{self._rule.title} falls at t = {brief(self._falls_at)}, and such a rule is "
                f"solved up to heap {brief(limits.FALLING_RULE_HEAP)}; use a smaller heap"
            )
        return True
