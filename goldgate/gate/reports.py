"""A verdict as JUnit XML and as Markdown. Whatever people typed stays text in both."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from xml.etree import ElementTree

from evaluation.record.markdown import escaped, table_row
from goldgate.cli.scorecards import criterion_figures, scorecard_lines
from goldgate.gate.judging import Judged
from workspace.errors import Refusal

NO_VERDICT = "NO VERDICT"

# XML cannot hold these even as references.
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class Check(NamedTuple):
    name: str
    verdict: str
    finding: str


class Report(NamedTuple):
    title: str
    whole: Check
    criteria: Sequence[Check]
    lines: Sequence[str]


def verdict_report(judged: Judged) -> Report:
    scorecard = judged.scorecard
    criteria = [
        Check(each["title"], each["verdict"], ". ".join(filter(None, [criterion_figures(each), each["reason"]])))
        for each in scorecard["criteria"]
    ]
    lines = [*scorecard_lines(scorecard), *judged.result["notes"], f"Scorecard: {judged.page}"]
    return Report(judged.title, Check("Verdict", scorecard["verdict"], scorecard["reason"]), criteria, lines)


def refusal_report(refusal: Refusal) -> Report:
    lines = [refusal.message, *map(str, refusal.problems)]
    return Report("Goldgate", Check("Verdict", NO_VERDICT, refusal.message), [], lines)


def as_junit(report: Report) -> str:
    """INCONCLUSIVE is a failure here, because pipelines show a skipped test in green."""
    suites, checks = ElementTree.Element("testsuites"), [report.whole, *report.criteria]
    suite = ElementTree.SubElement(suites, "testsuite", name=report.title, tests=str(len(checks)))
    for number, check in enumerate(checks):
        # Two criteria can have one title, and pipelines show only one test of a name.
        name = f"{number}. {check.name}" if number else check.name
        case = ElementTree.SubElement(suite, "testcase", classname="goldgate", name=name)
        if check.verdict != "PASS":
            kind = "error" if check.verdict == NO_VERDICT else "failure"
            message = f"{check.verdict}: {check.finding}"
            ElementTree.SubElement(case, kind, type=check.verdict, message=message).text = message
        ElementTree.SubElement(case, "system-out").text = check.finding if number else "\n".join(report.lines)
    for kind in ("failure", "error"):
        suite.set(f"{kind}s", str(len(suite.findall(f"testcase/{kind}"))))
    ElementTree.indent(suites)
    return _writable(f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(suites, "unicode")}\n')


def as_markdown(report: Report) -> str:
    text = _writable("\n".join(report.lines))
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
    rows = [table_row([check.verdict, check.name, check.finding]) for check in report.criteria]
    table = ["\n".join([table_row(["Verdict", "Criterion", "Finding"]), "|---|---|---|", *rows])] if rows else []
    blocks = [f"## {report.whole.verdict}: {escaped(report.title)}", escaped(report.whole.finding), *table]
    return _writable("\n\n".join([*blocks, f"{fence}text\n{text}\n{fence}"]) + "\n")


def _writable(text: str) -> str:
    return _UNWRITABLE.sub("\ufffd", text)
