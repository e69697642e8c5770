"""The README of an exported gold set."""

import re
from collections.abc import Iterable
from typing import Any

from labeling.card import Card
from labeling.settling import Status
from workspace.text import counted

LEFT_OUT = {
    "disputes": "Disputed and not decided",
    "duplicates": "Repeats of a text that is in the set",
    "seen_test": "Test tickets that have been seen",
    "being_labeled": "Still being labeled",
    "unlabeled": "Not labeled",
    "erased": "Erased",
}

_CONTENTS = {
    "full": "Both splits have their labels. Fit and tune on `dev` alone.",
    "dev_labels": "`dev` has its labels. Those of `test` are withheld.",
    "inputs": "This copy holds no labels, and nothing derived from them.",
}
_DESIGNS = {
    "stratified": "The test is not a random sample: weight each ticket by `weight`. Counts are raw.",
    "comparison": "The test holds only tickets on which two candidates differ, and answers that comparison only.",
}
_ALPHA = (
    "Under card version {card_version}, the blind judgments on {tickets:,} of the project's tickets have a "
    "Krippendorff's alpha of {value:.3f} (95% interval {low:.3f} to {high:.3f})."
)
_LOADING = """```python
datasets.load_dataset(FOLDER)
pandas.read_json(f"{FOLDER}/test.jsonl", lines=True, dtype=False)  # dtype=False keeps an id such as 007 as text
```"""


def data_card(card: Card, manifest: dict[str, Any]) -> str:
    statements = {"Consumer": card.consumer, "Unit": card.unit, "Ground truth": card.ground_truth}
    parts = [
        f"# Gold set {_plain(manifest['name'])}",
        _plain(card.task),
        "\n".join(f"- **{name}:** {_plain(text)}" for name, text in statements.items() if text),
        f"It has {manifest['test']:,} tickets in `test` and {manifest['dev']:,} in `dev`. "
        + _CONTENTS[manifest["contents"]],
        "The JSONL files are exact. The CSV files are for spreadsheets: a cell that could pass for a formula "
        "starts with an apostrophe. `card.yaml` defines the labels.",
        _LOADING,
        _erased(manifest),
        f"Check this folder with `goldgate verify FOLDER`. Its digest is `{manifest['digest']}`.",
    ]
    if design := manifest.get("design"):
        strata = ((str(each["stratum"]), each["population"], each["test"]) for each in design["strata"])
        parts += ["## Design", _DESIGNS[design["kind"]], _table(("Stratum", "Population", "test"), strata)]
    if manifest["contents"] == "full":
        for question in card.questions:
            counts = manifest["labels"][question.key]
            rows = ((title, counts[key]["test"], counts[key]["dev"]) for key, title in question.titles.items())
            parts += [f"## {_plain(question.key)}", _table(("Label", "test", "dev"), rows)]
            measured = [row for row in manifest["agreement"]["by_card_version"] if row["question"] == question.key]
            parts += (_ALPHA.format_map(row) for row in measured if row["value"] is not None)
        sources = ((Status(source).title, count) for source, count in manifest["sources"].items())
        left_out = ((title, manifest["left_out"].get(name, 0)) for name, title in LEFT_OUT.items())
        parts += ["## Where the labels came from", _table(("Source", "Tickets"), sources)]
        parts += ["## What was left out", _table(("Reason", "Tickets"), left_out)]
    return "\n\n".join(filter(None, parts)) + "\n"


def _erased(manifest: dict[str, Any]) -> str:
    erased = sum(manifest["erased"].values())
    if not erased:
        return ""
    return f"Erased: {counted(erased, 'ticket')}. Such a row has no text, and still counts in every run."


def _table(header: tuple[str, ...], rows: Iterable[tuple[Any, ...]]) -> str:
    lines = [header, ("---",) * len(header), *((_plain(name), *(f"{n:,}" for n in counts)) for name, *counts in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _plain(text: str) -> str:
    """A user's words, with nothing left that Markdown would act on."""
    return re.sub(r"([\\`*_\[\]<>|#&!~])", r"\\\1", " ".join(text.split()))
