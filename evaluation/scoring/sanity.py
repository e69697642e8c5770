"""Signs that a candidate or a gold set is not what it seems. They are shown, and change no verdict."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from evaluation.scoring.outcomes import Outcomes
from evaluation.scoring.wording import rounded

_LABELS_NAMED = 8


def sanity(outcomes: Outcomes) -> dict[str, Any]:
    """{constant, never_predicted: [label], unsupported: [label], most_common: {label, share, margin}}."""
    keys, common = list(outcomes.classes), int(np.bincount(outcomes.truth, outcomes.weights, 1).argmax())
    share, accuracy = outcomes.mean(outcomes.truth == common), outcomes.mean(outcomes.accurate)
    return {
        "constant": outcomes.total > 1 and not np.ptp(outcomes.answer),
        "never_predicted": [keys[code] for code in np.flatnonzero(outcomes.predicted[:-1] == 0)],
        "unsupported": [keys[code] for code in np.flatnonzero(outcomes.support[:-1] == 0)],
        "most_common": {"label": keys[common], "share": share, "margin": accuracy - share},
    }


def sanity_findings(scorecard: Mapping[str, Any]) -> Iterator[str]:
    """A sentence for each check that found something."""
    for question in scorecard["questions"]:
        about = f"{question['key']}: " if scorecard["questions"][1:] else ""
        yield from (about + finding for finding in _findings(question))


def _findings(question: Mapping[str, Any]) -> Iterator[str]:
    if not (found := question.get("sanity")):
        return
    titles = {row["label"]: row["title"] for row in question["labels"]}

    def named(keys: list[str]) -> str:
        more = f" and {len(keys) - _LABELS_NAMED:,} more" if keys[_LABELS_NAMED:] else ""
        return ", ".join(titles.get(key, key) for key in keys[:_LABELS_NAMED]) + more

    if found["constant"]:
        yield "The candidate did the same with every ticket."
    elif found["never_predicted"]:
        yield f"Never predicted: {named(found['never_predicted'])}."
    if found["unsupported"]:
        yield f"No ticket has these labels, so nothing is known about them: {named(found['unsupported'])}."
    if (common := found["most_common"]) and common["margin"] <= 0:
        label, share = named([common["label"]]), rounded(common["share"], "accuracy")
        yield f"Always answering {label} has an accuracy of {share}, which the candidate does not beat."
