"""An export as pandas and Hugging Face `datasets` read it, in a process of their own and offline."""

import json
import os
import subprocess
import sys
from datetime import UTC, datetime

from labeling.goldset.folder import Contents
from tests.support.erasing import erase
from tests.support.exports import exported
from tests.support.team import Team

READ = """
import json, sys
import datasets, pandas

def read(folder):
    return {
        "datasets": {name: part.to_list() for name, part in datasets.load_dataset(folder).items()},
        "jsonl": pandas.read_json(f"{folder}/test.jsonl", lines=True, dtype=False).to_dict("records"),
        "csv": pandas.read_csv(f"{folder}/test.csv", dtype=str, keep_default_na=False).to_dict("records"),
        "dev": len(pandas.read_json(f"{folder}/dev.jsonl", lines=True, dtype=False)),
    }

print(json.dumps(list(map(read, sys.argv[1:])), default=str))
"""
CARD = {"task": "Route.", "questions": [{"key": "region", "labels": ["NA", "null", "010"]}]}


def test_ids_labels_and_dates_come_back_as_they_were(db, tmp_path):
    awkward, plain = Team(CARD), Team(CARD, "plain")
    rows = [("007", "NA", "2021-09-30 17:20"), ("7", "null", ""), ("9007199254740993", "010", "")]
    tickets = [{"id": key, "text": f"{label} 🙂", "date": day, "month": "2021-09-01"} for key, label, day in rows]
    awkward.import_tickets(tickets, slices=("month",))
    awkward.settle({key: label for key, label, _ in rows})
    no_dev = awkward.freeze(dev_share=0)
    erase(awkward, "7")
    plain.import_tickets(4)
    plain.settle(dict.fromkeys(range(1, 5), "NA"))
    halves = plain.freeze(dev_share=0.5)
    folders = [exported(awkward, no_dev, tmp_path / "full")]
    folders += (exported(plain, halves, tmp_path / each, each) for each in (Contents.DEV_LABELS, Contents.INPUTS))

    offline = {"HF_HOME": str(tmp_path / "cache"), "HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1"}
    done = subprocess.run([sys.executable, "-c", READ, *folders], env=os.environ | offline, capture_output=True)

    assert done.returncode == 0, done.stderr.decode()
    full, for_engineers, inputs = json.loads(done.stdout)
    expected = [(key, label) for key, label, _ in rows]
    for read in (full["datasets"]["test"], full["jsonl"]):
        assert [(row["id"], row["labels"]["region"]) for row in read] == expected
        assert [row["text"] for row in read] == ["NA 🙂", "", "010 🙂"]
        assert datetime.fromisoformat(read[0]["date"]) == datetime(2021, 9, 30, 17, 20, tzinfo=UTC)
        assert read[0]["slices"] == {"month": "2021-09-01"}
    assert [(row["id"], row["region"]) for row in full["csv"]] == expected
    assert (list(full["datasets"]), full["dev"]) == (["test"], 0)
    labels = {name: [row["labels"] for row in part] for name, part in for_engineers["datasets"].items()}
    assert labels == {"test": [None] * 2, "dev": [{"region": "NA"}] * 2}
    assert sorted(row["id"] for part in inputs["datasets"].values() for row in part) == ["1", "2", "3", "4"]
