"""Putting one plan to z3. It is offered many instances and says which it needed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from fibnim.engines.induction.instances import Allowance, Instances
from fibnim.engines.induction.library import fact_named, facts_within, scope_of, with_certificate
from fibnim.engines.induction.products import OpaqueProducts, is_nonlinear, multiplied_out
from fibnim.engines.induction.samples import Samples, value_of
from fibnim.engines.induction.sequences import LONGEST_LAG, Windows, evaluated
from fibnim.engines.induction.terms import (
    QuickEncoder,
    Terms,
    applications,
    linear,
    outside_loops,
    written,
)
from fibnim.games.caps import Rule
from fibnim.integers import from_decimal
from fibnim.kernel.induction.obligations import (
    COMPUTED_REACH,
    COMPUTED_STEPS,
    NOT_COMPUTED,
    instance_of,
    is_case,
    meaning,
    rule_definition,
)
from fibnim.kernel.induction.proof import (
    EACH,
    HYPOTHESIS,
    THIS_RULE,
    UNFOLD,
    Fact,
    Lemma,
    Proof,
    Use,
)
from fibnim.kernel.induction.unfolding import inlined
from fibnim.kernel.smt.encoding import Encoder, script
from fibnim.kernel.smt.solvers import Answer, Query, ask
from fibnim.kernel.theorem import Scope
from fibnim.language.definitions import descends
from fibnim.language.interpreter import Case
from fibnim.language.kinds import kind_of, sources
from fibnim.language.model import Model
from fibnim.language.parser import parse
from fibnim.language.statement import Statement
from fibnim.language.tree import (
    TRUE,
    Apply,
    Kind,
    Name,
    Number,
    Over,
    Source,
    Tree,
    apply,
    free_names,
    implies,
    operations,
    substitute,
    walk,
)
from fibnim.numerals.recurrence import Recurrence

_SHARE_OF_EFFORT, _SHARE_FOR_WINDOWS = 0.08, 0.25
_FIRST_DIGITS, _FIRST_CASES, _CASE_STEPS = 10, 12, 2_000
_CERTIFIED_UNASKED = 1_000
_SEQUENCES = ("fib", "digit", "**")


@dataclass(frozen=True)
class ProofPlan:
    """Induction on `measure`, if any, with the hypothesis at each of `smaller`.

    With `matching` it is also tried wherever its terms turn up. With `windows`, sequences are
    spelt out near the goal's indices. `quotas` has the size of each round of other instances.
    """

    quotas: tuple[int, ...]
    measure: tuple[Tree, ...] = ()
    smaller: tuple[tuple[Tree, ...], ...] = ()
    matching: bool = False
    windows: bool = False
    # z3 is not told what a product means: the step that multiplies them out must be enough.
    opaque: bool = False


@dataclass(frozen=True)
class Gap:
    """Why a plan failed: these `values` of the goal's terms fit all that z3 knew; or it gave up;
    or it found a proof that the solvers did not both confirm at once.
    """

    plan: ProofPlan
    values: Mapping[Tree, int] = field(default_factory=dict)
    gave_up: str = ""
    doubtful: Proof | None = None


class InductionProver:
    """It uses only what is true within `scope`. `others` are earlier theorems, and then steps."""

    def __init__(self, statement: Statement, rule: Rule, scope: Scope, others: Sequence[Fact]):
        self.statement, self.rule, self.scope, self.others = statement, rule, scope, list(others)
        self.steps: dict[str, Lemma] = {}
        self.sums: list[tuple[str, Over]] = []
        self.terms, self.allowance = Terms(), Allowance()
        self.recurrence: Recurrence | None = None
        self._model = Model(rule, reach=COMPUTED_REACH)
        self._facts = {fact.name: fact for fact in others}
        self._library = facts_within(
            scope if rule.factor is not None else min(scope, Scope.REGULAR)
        )
        self._base, self._encoder = Proof(()), QuickEncoder()
        self._true_at: dict[Tree, list[Case]] = {}
        self._doubts: dict[str, bool] = {}
        self._formulas: dict[Use, Tree] = {}
        if scope is Scope.THIS_RULE:
            self._know_the_rule()

    def _know_the_rule(self) -> None:
        """Its formula, its first digits and their recurrence."""
        rule, statement, count = self.rule, self.statement, _FIRST_DIGITS
        self._facts[THIS_RULE] = replace(rule_definition(rule), on=((parse("reply(take)"),),))
        self._library = [fact for fact in self._library if fact.name != "reply_of_factor"]
        self._library.append(self._facts[THIS_RULE])
        self._base = Proof((Use(THIS_RULE, (Number(1),)),))
        asked = operations(statement.given, statement.holds) & {"lag", "start"}
        if rule.factor is not None and (asked or rule.factor <= _CERTIFIED_UNASKED):
            found = self._model.recurrence()
            self._base = with_certificate(Proof(()), found.lag, found.start)
            self.recurrence = found if found.lag <= LONGEST_LAG else None
        digits = self._values(apply("digit", index) for index in range(1, count))
        self._base = replace(self._base, computed=(*digits, *self._base.computed))

    def samples_for(self, statement: Statement, goal: Fact, example: Case) -> Samples:
        past = self.recurrence.start + 8 * self.recurrence.lag if self.recurrence else 0
        return Samples(statement, goal.names, self.rule, past, example)

    def add_step(self, step: Lemma, *, matched: bool = True) -> None:
        self.steps[step.fact.name], self._facts[step.fact.name] = step, step.fact
        self.others += [step.fact] * matched

    def steps_of(self, proof: Proof) -> tuple[Lemma, ...]:
        """Those that it rests on, each after those that it cites."""
        needed = {use.name for use in proof.uses}
        for name, step in reversed(self.steps.items()):
            needed |= {use.name for use in step.proof.uses if name in needed}
        return tuple(step for name, step in self.steps.items() if name in needed)

    def attempt(
        self, goal: Fact, plan: ProofPlan, samples: Samples, hints: Sequence[Use] = ()
    ) -> Proof | Gap:
        hypotheses: dict[Use, Tree] = {}

        def formula(use: Use) -> Tree:
            if use.name != HYPOTHESIS:
                return self._formula(goal, use)
            if use not in hypotheses:
                hypotheses[use] = instance_of(goal, _descending(goal, plan, use))
            return hypotheses[use]

        library = self._library
        if plan.windows:
            library = [f for f in library if not operations(*f.on[0]) & set(_SEQUENCES)]
        others = [*self.others, *[replace(goal, name=HYPOTHESIS)] * plan.matching]
        found = Instances(
            self.terms, self.allowance, formula, goal.names, library, others, samples.witnesses
        )
        found.meet(goal.holds, *self._replies(goal))
        assumed = [Use(HYPOTHESIS, args) for args in plan.smaller]
        for use in [*assumed, *hints]:
            found.add(use)
        uses, computed = list(self._base.uses), list(self._base.computed)
        if plan.windows:
            windows = self._windows(goal, [formula(use) for use in assumed], samples)
            uses, computed = uses + windows.uses, computed + windows.computed
            found.meet(*windows.summands)
        for quota in plan.quotas:
            found.grow(quota)
        uses += found.found
        closed = (node for node in outside_loops(goal.holds) if not free_names(node))
        computed += self._values(applications(*closed) + _constant_powers(goal.holds))
        claim = _without_further_names(goal, samples.statement)
        cases = self._cases(claim, samples) if plan.windows or plan.matching else []
        offered: dict[object, Tree] = {
            **{use: formula(use) for use in uses},
            **{tree: tree for tree in computed},
            **{place: implies(is_case(case), claim) for place, case in enumerate(cases)},
        }
        is_linear = plan.opaque or (plan.windows and not is_nonlinear(goal.holds))
        shown, share = _shown(goal), _SHARE_FOR_WINDOWS if is_linear else _SHARE_OF_EFFORT
        encoder = OpaqueProducts() if plan.opaque else self._encoder
        answer = ask_z3(goal, list(offered.values()), shown, encoder, share)
        if answer.status == "sat":
            return Gap(plan, dict(zip(shown, map(from_decimal, answer.values), strict=True)))
        if answer.status != "unsat":
            return Gap(plan, gave_up=str(answer))
        core = {int(label[1:]) for label in answer.core}
        needed = {key: tree for place, (key, tree) in enumerate(offered.items()) if place in core}
        kept = [_descending(goal, plan, use) for use in dict.fromkeys(uses) if use in needed]
        checked = tuple(case for place, case in enumerate(cases) if place in needed)
        proof = Proof(
            tuple(kept),
            plan.measure if any(use.name == HYPOTHESIS for use in kept) else (),
            tuple(tree for tree in dict.fromkeys(computed) if tree in needed),
            checked,
            claim if checked else TRUE,
        )
        return Gap(plan, doubtful=proof) if self._is_doubtful(goal, needed.values()) else proof

    def _is_doubtful(self, goal: Fact, needed: Iterable[Tree]) -> bool:
        """A step with products may be beyond one of the solvers. Then other plans get a turn."""
        if not is_nonlinear(goal.holds):
            return False
        text = script("", [("", tree) for tree in (goal.given, *needed, apply("not", goal.holds))])
        if text not in self._doubts:
            answers = ask(Query(text, share_of_effort=_SHARE_OF_EFFORT))
            self._doubts[text] = any(answer.status != "unsat" for answer in answers)
        return self._doubts[text]

    def _formula(self, goal: Fact, use: Use) -> Tree:
        if (known := self._formulas.get(use)) is None:
            if use.name in (UNFOLD, EACH):
                known = meaning(goal, use)[1]
            else:
                known = instance_of(self._facts.get(use.name) or fact_named(use.name), use)
            self._formulas[use] = known
        return known

    def _replies(self, goal: Fact) -> list[Tree]:
        """Under one rule a reply may be spelt as its formula, and lemmas speak of `reply`."""
        if self.scope is not Scope.THIS_RULE:
            return []
        times = self.rule.factor and self.rule.factor.numerator
        takes: list[Tree] = []
        if times in (None, 1):
            takes += [Name(v.name) for v in self.statement.variables if not v.is_index]
        for node in outside_loops(goal.holds):
            if isinstance(node, Apply) and node.op in ("+", "*") and kind_of(node) is Kind.INTEGER:
                multiples, constant = linear(node)
                if times and multiples and all(n % times == 0 for n in multiples.values()):
                    takes.append(
                        written({t: n // times for t, n in multiples.items()}, constant // times)
                    )
        indices = {v.name for v in self.statement.variables if v.is_index}
        return [apply("reply", t) for t in takes if not (isinstance(t, Name) and t.name in indices)]

    def _windows(self, goal: Fact, assumed: list[Tree], samples: Samples) -> Windows:
        windows = Windows(self.terms, samples, self.recurrence, self.sums)
        windows.fill(goal.holds, assumed)
        uses = windows.uses = [use for use in windows.uses if scope_of(use.name) <= self.scope]
        unfolded = [self._formula(goal, use) for use in uses if use.name == UNFOLD]
        lag = self.recurrence.lag if self.recurrence else None
        name = f"products_{len(self.steps) + 1}"
        if found := multiplied_out(name, [goal.holds, *assumed, *unfolded], self.terms, lag):
            self.add_step(found[0], matched=False)
            uses.append(found[1])
        firsts = [apply("fib", k) for k in range(_FIRST_DIGITS) if "fib" in operations(goal.holds)]
        if self.recurrence is not None:
            firsts += [apply("digit", k) for k in range(self._irregular + _FIRST_DIGITS)]
        windows.computed += self._values(firsts)
        return windows

    @property
    def _irregular(self) -> int:
        """How many indices may come before a window lies wholly within the recurrence."""
        return self.recurrence.start + 3 * self.recurrence.lag if self.recurrence else 0

    def _may_compute(self, tree: Tree) -> bool:
        about_rule = sources(tree) - {Source.GAME}
        return not operations(tree) & NOT_COMPUTED and (
            self.scope is Scope.THIS_RULE or not about_rule
        )

    def _values(self, calls: Iterable[Tree]) -> list[Tree]:
        kept = (c for c in calls if self._may_compute(c) and kind_of(c) is not Kind.RATIO)
        values = {call: value_of(call, self._model, COMPUTED_STEPS)({}) for call in kept}
        return [evaluated(call, value) for call, value in values.items() if value is not None]

    def _cases(self, claim: Tree, samples: Samples) -> list[Case]:
        """The first few cases of a claim with one variable, as far as they are soon found true."""
        if claim not in self._true_at:
            first = (
                samples.first(_FIRST_CASES + self._irregular) if self._may_compute(claim) else []
            )
            holds = value_of(claim, self._model, _CASE_STEPS)
            self._true_at[claim] = list(takewhile(holds, first))
        return self._true_at[claim]


def _without_further_names(goal: Fact, statement: Statement) -> Tree:
    """The goal, or if it has names for loops, the claim as it was written."""
    if len(goal.names) == len(statement.names):
        return goal.holds
    return inlined(implies(statement.given, statement.holds))


def _descending(goal: Fact, plan: ProofPlan, use: Use) -> Use:
    if use.name != HYPOTHESIS:
        return use
    values = dict(zip(goal.names, use.args, strict=True))
    there = [substitute(part, values) for part in plan.measure]
    return replace(use, when=descends(there, plan.measure))


def _constant_powers(tree: Tree) -> list[Tree]:
    powers = (node for node in walk(tree) if isinstance(node, Apply) and node.op == "**")
    return [power for power in powers if not free_names(power)]


def _shown(goal: Fact) -> list[Tree]:
    """The names and terms whose values say where a step fails."""
    terms = (each for each in applications(goal.holds) if kind_of(each) is not Kind.RATIO)
    return [*map(Name, goal.names), *terms]


def ask_z3(
    goal: Fact,
    offered: Sequence[Tree],
    shown: Sequence[Tree],
    encoder: Encoder,
    share: float = _SHARE_OF_EFFORT,
) -> Answer:
    """Whether the goal follows. If so the answer says from which, and if not it has `shown`."""
    lines = [f"(assert {encoder.text(tree)})" for tree in (goal.given, apply("not", goal.holds))]
    labels = tuple(f"u{place}" for place in range(len(offered)))
    for label, tree in zip(labels, offered, strict=True):
        lines += [f"(declare-const {label} Bool)", f"(assert (=> {label} {encoder.text(tree)}))"]
    values = tuple(f"v{place}" for place in range(len(shown)))
    for value, tree in zip(values, shown, strict=True):
        number = apply("if", tree, 1, 0) if kind_of(tree) is Kind.TRUTH else tree
        lines += [f"(declare-const {value} Int)", f"(assert (= {value} {encoder.text(number)}))"]
    text = "\n".join([*encoder.declarations(), *lines])
    return ask(Query(text, values, labels, share), ["z3"])[0]
