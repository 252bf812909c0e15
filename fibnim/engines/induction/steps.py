"""Lemmas that a claim needs of its own recursions and sums: guessed from tables, then proved."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from fibnim.engines.induction.prover import InductionProver, ProofPlan
from fibnim.engines.induction.samples import quick_model, value_of
from fibnim.engines.induction.terms import applications, linear, plus, written
from fibnim.engines.landmarks import small_cases
from fibnim.kernel.induction.goals import descent_goal
from fibnim.kernel.induction.proof import UNFOLD, Fact, Lemma, Proof, Use
from fibnim.kernel.induction.unfolding import inlined
from fibnim.language.definedness import has_value
from fibnim.language.game import GameFunction
from fibnim.language.kinds import sources
from fibnim.language.statement import Statement, Variable
from fibnim.language.tree import (
    TRUE,
    Call,
    Function,
    Kind,
    Loop,
    Name,
    Number,
    Over,
    Source,
    Tree,
    all_of,
    apply,
    free_names,
    implies,
    substitute,
    unused_name,
    walk,
)

_TABLE_ENTRIES, _TABLE_STEPS = 40, 5_000
_ROUNDS, _SUMS_BOUNDED = (20, 30, 30), 3


def show_total(prover: InductionProver, function: Function) -> bool:
    """Prove that a recursion has a value wherever its table suggests, with any simple bounds.

    A nested call such as G(G(n - 1)) descends only because of such a bound.
    """
    names = function.parameters
    call = Call(function, tuple(map(Name, names)))
    loops = any(isinstance(node, Loop) for node in walk(function.body or TRUE))
    descends = (loops or isinstance(function, GameFunction)) and _plainly_total(prover, call)
    if isinstance(function, GameFunction) or (descends and function.kind is Kind.TRUTH):
        return descends
    model, side = quick_model(prover.rule), max(3, round(_TABLE_ENTRIES ** (1 / len(names))))
    value = value_of(call, model, _TABLE_STEPS)
    for lows in sorted(product((0, 1), repeat=len(names)), key=sum)[: 2 + len(names)]:
        spans = (range(low, low + side) for low in lows)
        cases = [dict(zip(names, each, strict=True)) for each in product(*spans)]
        if all(value(case) is not None for case in cases):
            break
    else:
        return descends
    guesses = list(_bounds(call)) if function.kind is Kind.INTEGER else []
    bounds = [each for each in guesses if all(map(value_of(each, model, _TABLE_STEPS), cases))]
    variables = tuple(Variable(n, low, None, False) for n, low in zip(names, lows, strict=True))
    given = all_of(*(apply(">=", Name(v.name), v.low) for v in variables))
    total = Call(has_value(function), call.args)
    about = f"The recursion of {function.name} descends, so it has a value."
    for kept in dict.fromkeys([tuple(bounds), tuple(bounds[:1]), ()]):
        fact = Fact(f"{function.name}_is_total", names, given, all_of(total, *kept), about)
        samples = prover.samples_for(Statement(TRUE, fact.holds, variables), fact, {})
        proof = prover.attempt(fact, ProofPlan(_ROUNDS, call.args, matching=True), samples)
        if isinstance(proof, Proof):
            prover.add_step(Lemma(fact, proof))
            return True
    return descends


def _plainly_total(prover: InductionProver, call: Call) -> bool:
    """Its calls descend whatever its values are, as a game's moves do, in a loop or not."""
    function, natural = call.function, all_of(*(apply(">=", arg, 0) for arg in call.args))
    given = function.game.descent.within if isinstance(function, GameFunction) else natural
    about = f"Every call that {function.name} makes descends, so it has a value."
    holds = Call(has_value(function), call.args)
    fact = Fact(f"{function.name}_descends", function.parameters, inlined(given), holds, about)
    goal = descent_goal(fact)
    variables = tuple(Variable(name, 0, None, False) for name in goal.names)
    samples = prover.samples_for(Statement(TRUE, goal.holds, variables), goal, {})
    proof = prover.attempt(goal, ProofPlan(_ROUNDS[:2]), samples)
    if isinstance(proof, Proof):
        prover.add_step(Lemma(fact, replace(proof, of_descent=True)))
    return isinstance(proof, Proof)


def _bounds(call: Call) -> Iterator[Tree]:
    yield apply(">=", call, 0)
    yield implies(apply(">=", call.args[0], 1), apply(">=", call, 1))
    for arg in call.args:
        yield apply("<=", call, apply("max", arg, 1))
        yield from (apply(op, call, arg) for op in ("<=", ">="))


def bound_sums(prover: InductionProver, goal: Fact) -> None:
    """Compare each sum with its number of steps, unless an induction on its end would do as much.

    That fails where the summand has other names in it, or where the sum is inside another.
    """
    sums = (node for node in walk(goal.holds) if isinstance(node, Over) and node.op == "sum")
    for total in reversed(list(dict.fromkeys(sums))[:_SUMS_BOUNDED]):
        others = [name for name in free_names(total.low, total.body) if name != total.name]
        if others or not isinstance(plus(total.high, -linear(total.high)[1]), Name):
            _bound(prover, total)


def _bound(prover: InductionProver, total: Over) -> None:
    end = Name(unused_name("end", total))
    general, steps = replace(total, high=end), apply("max", apply("-", end, total.low), 0)
    names = tuple(free_names(general))
    variables = tuple(Variable(name, 0, None, False) for name in names)
    model, statement = quick_model(prover.rule), Statement(TRUE, TRUE, variables)
    cases = list(small_cases(statement, _TABLE_ENTRIES * len(names)))
    guesses = (apply(">=", general, 0), apply(">=", general, steps), apply("<=", general, steps))
    bounds = [each for each in guesses if False not in map(value_of(each, model), cases)]
    if not bounds:
        return
    given = all_of(*(apply(">=", Name(name), 0) for name in names))
    about = "Each summand is within these bounds."
    fact = Fact(f"sum_is_bounded_{len(prover.steps) + 1}", names, given, all_of(*bounds), about)
    before = tuple(plus(end, -1) if name == end.name else Name(name) for name in names)
    samples = prover.samples_for(replace(statement, holds=fact.holds), fact, {})
    proof = prover.attempt(fact, ProofPlan(_ROUNDS[:2], (end,), (before,)), samples)
    if isinstance(proof, Proof):
        prover.add_step(Lemma(fact, proof))


def split_sums(prover: InductionProver, goal: Fact) -> None:
    """For each sum over heaps, prove how its part from a digit on repeats its beginning."""
    for total in applications(goal.holds):
        match total:
            case Over("sum", name, Number(0 | 1), _, body) if free_names(body) == [name]:
                if sources(body) & {Source.NUMERALS, Source.RULES}:
                    _split(prover, total)


def _split(prover: InductionProver, total: Over) -> None:
    def summand(heap: Tree) -> Tree:
        return substitute(total.body, {total.name: heap})

    def below(high: Tree) -> Tree:
        return replace(total, high=high)

    k, r = Name("k"), Name("r")
    digit, step = apply("digit", k), apply("digit", apply("source", k))
    model = quick_model(prover.rule)
    past = prover.recurrence.start + 4 * prover.recurrence.lag if prover.recurrence else 0
    cases = [{"k": past + i, "r": rest} for i in (8, 9) for rest in range(1, 20)]
    for times in (1, 0):
        change = apply("-", summand(apply("+", digit, r)), apply("*", times, summand(r)))
        if len(changes := set(map(value_of(change, model), cases))) == 1 and None not in changes:
            break
    else:
        return
    more = written({below(r): times, below(Number(1)): -times, plus(r, -1): changes.pop()}, 0)
    head = apply("+", below(digit), summand(digit))
    holds = apply("==", below(apply("+", digit, r)), apply("+", head, more))
    given = all_of(apply(">=", k, 0), apply("<=", 1, r), apply("<=", r, step))
    about = (
        "From a digit on, each summand follows from the one that much earlier, and so does the sum."
    )
    fact = Fact(f"sum_repeats_{len(prover.sums) + 1}", ("k", "r"), given, holds, about)
    hints = [
        *(Use(UNFOLD, (below(high),)) for high in (r, apply("+", digit, r))),
        *(Use(name, (k,)) for name in ("next_digit", "digit_exceeds_index")),
        Use("peel", (k, plus(apply("+", digit, r), -1))),
    ]
    variables = (Variable("k", 0, None, True), Variable("r", 1, None, False))
    samples = prover.samples_for(Statement(given, holds, variables), fact, {})
    proof = prover.attempt(fact, ProofPlan((60, 40), (r,), ((k, plus(r, -1)),)), samples, hints)
    if isinstance(proof, Proof):
        prover.add_step(Lemma(fact, proof), matched=False)
        prover.sums.append((fact.name, total))
