"""Results as JUnit XML: one test case for each claim under each rule."""

from xml.etree import ElementTree

from fibnim.claims.verdicts import Run
from fibnim.errors import Exit
from fibnim.report.wording import details, headline

# An undecided claim is an error and not a skip, since CI would show a skip as a pass.
_PROBLEM = {Exit.UNEXPECTED: "failure", Exit.UNDECIDED: "error"}


def junit_xml(run: Run) -> str:
    problems = [_PROBLEM.get(result.exit_code) for result in run.results]
    counts = {
        "tests": str(len(problems)),
        "failures": str(problems.count("failure")),
        "errors": str(problems.count("error")),
        "time": f"{sum(result.seconds for result in run.results):.3f}",
    }
    root = ElementTree.Element("testsuites", counts)
    suite = ElementTree.SubElement(root, "testsuite", {"name": "fibnim", "skipped": "0", **counts})
    properties = ElementTree.SubElement(suite, "properties")
    ElementTree.SubElement(properties, "property", name="format", value="1")
    for result, problem in zip(run.results, problems, strict=True):
        name = f"{result.claim} [{result.where}]"
        about = {"classname": result.claim, "name": name, "time": f"{result.seconds:.3f}"}
        case = ElementTree.SubElement(suite, "testcase", about)
        text = "\n".join([headline(result), *details(result)])
        if problem is not None:
            marks = {"message": headline(result), "type": result.verdict.value}
            ElementTree.SubElement(case, problem, marks).text = text
        ElementTree.SubElement(case, "system-out").text = text
    if run.notes:
        ElementTree.SubElement(suite, "system-out").text = "\n".join(run.notes)
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="unicode", xml_declaration=True) + "\n"
