"""How often each end of a weighted interval is wrong, on simulated pools that are hard for a design.

    python -m benchmarks.weighted_false_pass [--replays N] [--only WORD]

Prints a Markdown table, and exits with 1 if a rate exceeds 2.5% by more than simulation error explains.
"""

import argparse
import sys

import numpy as np
from scipy.stats import binom
from sklearn.metrics import f1_score

from benchmarks.replays import QUESTION, Replayer, card_of
from evaluation.designs import layouts
from evaluation.scoring.attempts import RISK
from evaluation.scoring.inputs import Answers

TICKETS = 20_000
SHARES = (0.04, 0.16, 0.3, 0.5)
COSTS = {"abstain": 3, "wrong": 6, "rules": [{"truth": "0", "cost": 120}]}


def calibration_error(right, stated):
    return sum(abs((right - stated)[part].sum()) for part in np.array_split(np.argsort(stated), 10)) / len(right)


def figures(truth, given, stated, other, latency):
    """Each criterion with its true figure, computed apart from the product's code."""
    right = given == truth
    macro_f1 = f1_score(truth, given, average="macro")
    return {
        "Accuracy": ({"metric": "accuracy"}, right.mean()),
        "Precision": ({"metric": "precision", "label": "0"}, right[given == 0].mean()),
        "Recall": ({"metric": "recall", "label": "0"}, right[truth == 0].mean()),
        "Recall, common label": ({"metric": "recall", "label": "3"}, right[truth == 3].mean()),
        "F1 of a label": ({"metric": "f1", "label": "0"}, f1_score(truth == 0, given == 0)),
        "Macro F1": ({"metric": "macro_f1"}, macro_f1),
        "Weighted F1": ({"metric": "weighted_f1"}, f1_score(truth, given, average="weighted")),
        "Cost": ({"metric": "cost"}, np.mean(~right * np.where(truth == 0, 120, 6))),
        "Brier score": ({"metric": "brier"}, np.mean((stated - right) ** 2)),
        "Calibration error": ({"metric": "ece"}, calibration_error(right, stated)),
        "Change in accuracy": ({"metric": "accuracy", "change": True}, right.mean() - np.mean(other == truth)),
        "Latency p95": ({"metric": "latency_p95"}, np.quantile(latency, 0.95)),
    }


def pools(rng):
    """The name, each ticket's chance of a wrong answer, the size, and the design from its answers and confidence."""
    truth, stated = rng.choice(len(SHARES), TICKETS, p=SHARES), rng.beta(4, 0.6, TICKETS)
    group, screened = rng.integers(12, size=TICKETS), (truth == 0) & (rng.random(TICKETS) < 0.8)

    def by_confidence(given):
        return "confidence", layouts.by_confidence(stated, given < 0, TICKETS, np.empty(0, dtype=bool))

    def by_label(given):
        return "label", layouts.by_value(list(map(str, given)), TICKETS, ["0"], 8)

    def by_rule(given):
        return "keywords", layouts.by_match(screened | (group == 0), TICKETS, 10)

    def by_slice(given):
        return "slice", layouts.by_value(list(map(str, group)), TICKETS, [], 1)

    for name, wrong, size, design in (
        ("Calibrated", 1 - stated, 400, by_confidence),
        ("Wrong when surest", 0.15 * (stated > 0.95), 400, by_confidence),
        ("Rare label oversampled", 1 - stated, 400, by_label),
        ("Shared blind spot", np.where(truth == 0, ~screened, 0.02), 600, by_rule),
        ("12 strata of 10", (group + 1) / 24, 120, by_slice),
    ):
        given, other = (
            (truth + (rng.random(TICKETS) < chance) * rng.integers(1, len(SHARES), TICKETS)) % len(SHARES)
            for chance in (wrong, 0.1)
        )
        yield name, size, truth, given, stated, other, rng.lognormal(6 - stated, 0.5), *design(given)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--replays", type=int, default=1000)
    parser.add_argument("--only", default="", help="run the pools or criteria with this in their name")
    options, rng, worst = parser.parse_args(), np.random.default_rng(0), 0.0
    print("| Pool | Criterion | Low end too high | High end too low |\n|---|---|--:|--:|")
    for pool, size, truth, given, stated, other, latency, by, layout in pools(np.random.default_rng(1)):
        answers, incumbent = Answers({QUESTION: given}, {QUESTION: stated}, latency), Answers({QUESTION: other}, {})
        for name, (criterion, figure) in figures(truth, given, stated, other, latency).items():
            if options.only.lower() in f"{pool}: {name}".lower():
                replayer = Replayer(
                    card_of(range(len(SHARES))), truth, answers, criterion, layout, incumbent, COSTS, by
                )
                lows, highs, _ = replayer.intervals(size, options.replays, rng)
                errs = np.mean(lows > figure), np.mean(highs < figure)
                print(f"| {pool} | {name} | {errs[0]:.1%} | {errs[1]:.1%} |", flush=True)
                worst = max(worst, *errs)
    if worst > binom.isf(0.0001, options.replays, RISK) / options.replays:
        sys.exit(f"An end is wrong {worst:.1%} of the time.")


if __name__ == "__main__":
    main()
