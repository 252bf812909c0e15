"""From a goal to a theorem: a written proof or a search, and then the kernel."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from fibnim.claims.files import catalogue_claim
from fibnim.engines.induction.automatic import Found, Problem, search_proof
from fibnim.engines.induction.library import new_library, written_proof
from fibnim.engines.induction.prover import ask_z3
from fibnim.engines.induction.samples import is_modest, value_of
from fibnim.engines.landmarks import cases_among, landmarks, small_cases
from fibnim.games.caps import Rule
from fibnim.integers import from_decimal
from fibnim.kernel.check import check
from fibnim.kernel.induction.checker import Induction, Library, fact_of
from fibnim.kernel.induction.goals import goal_of
from fibnim.kernel.induction.proof import Proof
from fibnim.kernel.smt.encoding import Encoder
from fibnim.kernel.theorem import Goal, NotProved, Theorem
from fibnim.language.interpreter import Case
from fibnim.language.model import Model
from fibnim.language.statement import Statement
from fibnim.language.tree import FALSE, Name

REACH = 10_000
_CASES_TRIED, _PREMISE_STEPS = 400, 5_000


def catalogue_theorem(name: str, rule: Rule, library: Library | None = None) -> Theorem:
    """A catalogue claim under `rule`, by its written proof. Raises `NotProved` if that fails."""
    return prove(Goal(name, catalogue_claim(name).statement, rule), library)


def prove(goal: Goal, library: Library | None = None) -> Theorem:
    """Raises `NotProved` unless the kernel accepts a proof."""
    statement, rule = goal.statement, goal.rule
    if (example := example_of(statement, rule)) is None:
        raise NotProved(goal.name, "no case is known that meets the premise")
    if (written := written_proof(statement, rule)) is not None:
        found = Found(written.for_spelling(statement, rule))
        return theorem_from(goal, found, example, library or new_library())
    outcome = search_proof(Problem(statement, rule, tuple(example.items())))
    if not isinstance(outcome, Found):
        raise NotProved(goal.name, "no proof was found")
    return theorem_from(goal, outcome, example, library or new_library())


def theorem_from(
    goal: Goal, found: Found, example: Case, library: Library, offered: Sequence[Theorem] = ()
) -> Theorem:
    """The proof cites `offered` by their places. The theorem lists only those that it cites."""
    proofs = [found.proof, *(step.proof for step in found.steps)]
    cited = {use.name for proof in proofs for use in proof.uses}
    names = {fact_of(theorem, place).name: theorem for place, theorem in enumerate(offered, 1)}
    used = {name: theorem for name, theorem in names.items() if name in cited}
    renamed = dict(zip(used, names, strict=False))

    def citing_used(proof: Proof) -> Proof:
        uses = (replace(use, name=renamed.get(use.name, use.name)) for use in proof.uses)
        return replace(proof, uses=tuple(uses))

    steps = tuple(replace(step, proof=citing_used(step.proof)) for step in found.steps)
    certificate = Induction(citing_used(found.proof), library, example, steps, found.eager)
    return check(goal, certificate, list(used.values()))


def example_of(statement: Statement, rule: Rule, known: Case | None = None) -> Case | None:
    """A case that meets the premise. `known` is one that another engine came across."""
    model = Model(rule, reach=REACH, theorems=True)
    meets = value_of(statement.given, model, _PREMISE_STEPS)

    def further() -> Iterator[Case]:
        marks = [near for mark in landmarks(statement, model) for near in (mark, mark + 1)]
        yield from cases_among(statement, marks, _CASES_TRIED)
        goal = goal_of("", replace(statement, holds=FALSE))
        answer = ask_z3(goal, [], [Name(name) for name in statement.names], Encoder())
        if answer.status == "sat":
            case = dict(zip(statement.names, map(from_decimal, answer.values), strict=True))
            yield from filter(is_modest, [case])

    cases = chain(small_cases(statement, _CASES_TRIED), further() if known is None else ())
    return next(filter(meets, cases), known)
