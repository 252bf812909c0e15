"""One solver in a child process: a JSON query on each line in, a JSON answer on each line out.

It is run as a script and imports nothing of ours, so that it starts fast.
"""

import json
import re
import sys
from contextlib import suppress
from typing import Any

_MEMORY_BYTES = 4 * 2**30


def ask_z3(query: dict[str, Any]) -> dict[str, Any]:
    import z3

    # A context takes longer to make than most queries do. So a short try in a used one comes first,
    # where the answer is a bare yes or no and a fresh context would reach it too.
    is_linear = re.search(r"^\(set-logic QF_(UF)?LIR?A\)$", query["text"], re.MULTILINE)
    if is_linear and not query["values"] and not query["labels"]:
        context, short = z3.main_ctx(), query | {"effort": query["effort"] // 100 + 1}
        answer = _answer_of(z3.SimpleSolver(ctx=context), context, short)
        if answer["status"] != "unknown":
            return answer
    # z3's own way with products of integers switches method by the clock, so it comes second.
    if re.search(r"^\(set-logic QF_(UF)?NIA\)$", query["text"], re.MULTILINE):
        context = z3.Context()
        expand = z3.With("simplify", som=True, som_blowup=10**6, ctx=context)
        steps = z3.Then("simplify", "solve-eqs", expand, "smt", ctx=context)
        if (answer := _answer_of(steps.solver(), context, query))["status"] != "unknown":
            return answer
    # A context of its own makes the resource count repeat exactly.
    context = z3.Context()
    solver = z3.SimpleSolver(ctx=context) if query["labels"] else z3.Solver(ctx=context)
    solver.set("core.minimize", bool(query["labels"]))
    return _answer_of(solver, context, query)


def _answer_of(solver: Any, context: Any, query: dict[str, Any]) -> dict[str, Any]:
    import z3

    solver.set(rlimit=query["effort"])
    solver.from_string(query["text"])
    status = str(solver.check(*(z3.Bool(label, context) for label in query["labels"])))
    answer: dict[str, Any] = {"status": status, "version": z3.get_version_string()}
    if status == "unknown":
        answer["reason"] = solver.reason_unknown()
    elif status == "sat":
        model = solver.model()
        values = (model.eval(z3.Int(name, context), True) for name in query["values"])
        answer["values"] = [value.as_string() for value in values]
    else:
        answer["core"] = [str(label) for label in solver.unsat_core()]
    return answer


def ask_cvc5(query: dict[str, Any]) -> dict[str, Any]:
    import cvc5

    terms = cvc5.TermManager()
    solver, symbols = cvc5.Solver(terms), cvc5.SymbolManager(terms)
    solver.setOption("rlimit-per", str(query["effort"]))
    solver.setOption("nl-ext-tplanes", "true")
    parser = cvc5.InputParser(solver, symbols)
    # The logic picks cvc5's heuristics, and those for a narrow one can run on past its budget.
    text = re.sub(r"^\(set-logic \w+\)$", "(set-logic ALL)", query["text"], flags=re.MULTILINE)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, text, "query")
    replies = []
    while not (command := parser.nextCommand()).isNull():
        replies.append(command.invoke(solver, symbols))
    # cvc5 returns a command's error as text, so anything but one plain answer is no answer.
    said = "".join(replies).strip()
    if said in ("sat", "unsat"):
        return {"status": said, "version": cvc5.__version__}
    return {"status": "unknown", "reason": said}


def serve(solver: str) -> None:
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_BYTES, _MEMORY_BYTES))
    for line in sys.stdin:
        try:
            answer = {"z3": ask_z3, "cvc5": ask_cvc5}[solver](json.loads(line))
        except Exception as error:
            reason = f"{type(error).__name__}: {error}"[:200]
            answer = {"status": "unknown", "reason": reason, "broke_down": True}
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    serve(sys.argv[1])
