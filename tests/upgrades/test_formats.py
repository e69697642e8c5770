import re

from evaluation.record import content
from evaluation.scoring.scorecard import SCORER_VERSION
from goldgate.backup import file
from labeling.goldset import digest
from tests.docs.reading import ROOT


def test_the_docs_name_the_versions_that_are_written():
    rows = re.findall(r"^\| \[?([\w' ]+)\S* \| (\d+) \|", (ROOT / "docs/upgrading.md").read_text(), re.MULTILINE)

    assert {name: int(number) for name, number in rows} == {
        "Backup": file.FORMAT,
        "Export": digest.FORMAT,
        "Gold set's digest": digest.FORMAT,
        "Decision record": content.FORMAT,
        "Scorer": int(SCORER_VERSION),
    }
