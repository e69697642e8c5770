"""How many fewer labels a design needs than a random sample, and whether its PASS is as safe.

    python -m benchmarks.label_savings [--json] [--data FOLDER] [--others]

Replays BANKING77, drawing with replacement from its 3,080 tickets. A design is made from predictions alone.
Exits with 1 if a saving is short of its target, or false PASS exceeds 2.5% by more than simulation error explains.
"""

import argparse
import csv
import json
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from scipy.stats import binom, norm
from threadpoolctl import threadpool_limits

from benchmarks.replays import QUESTION, Replayer, card_of
from evaluation.designs import layouts
from evaluation.planning.binomial import POWER
from evaluation.predictions import read_predictions
from evaluation.scoring.attempts import RISK
from evaluation.scoring.inputs import NO_LABEL, Answers

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"  # where .ci/run looks too
TARGETS = {"comparison": 10, "accuracy": 1.3}
MARGIN, BELOW_THE_TRUTH = 0.01, 0.03
# A need is read off replays at these multiples of a first guess.
SPREAD = (0.8, 0.93, 1.07, 1.25)
GUESSING_REPLAYS = 50
OTHERS = {"banking77": ["words"], "hint3-mattress": ["bert", "dialogflow", "haptik", "luis", "rasa"]}
ACCURACY = {"metric": "accuracy"}


def load(folder, *models):
    """The card, the true labels and each model's answers."""

    def rows(name):
        with (folder / name).open(encoding="utf-8") as file:
            return list(csv.DictReader(file))

    truth, files = rows("final-labels.csv"), [f"predictions-{model}.csv" for model in models]
    labels = sorted({row["label"] for table in (truth, *map(rows, files)) for row in table})
    card, keys = card_of(labels), [row["id"] for row in truth]
    answers = [read_predictions((folder / name).read_bytes(), name, card).answers_for(keys, card) for name in files]
    return card, np.array([labels.index(row["label"]) for row in truth]), *answers


def by_confidence(answers):
    """With no dev tickets, so that no label at all has a say."""
    given = answers.labels[QUESTION]
    return layouts.by_confidence(answers.confidence[QUESTION], given == NO_LABEL, len(given), np.empty(0, dtype=bool))


def need(replayer, truth, floor, replays, rng):
    """The tickets for an 80% chance of PASS, and the lower ends of all the replays at about that size."""

    def lows(size, count):
        return replayer.intervals(round(size), count, rng)[0]

    size = 25
    while np.mean(lows(size, GUESSING_REPLAYS) >= floor) < POWER:
        size *= 2
    for step in (2**0.5, 2**0.25, 2**0.125):
        size = size / step if np.mean(lows(size, GUESSING_REPLAYS) >= floor) >= POWER else size * step
    sizes = size * np.array(SPREAD)
    low, _, value = np.stack([replayer.intervals(round(each), replays // len(sizes), rng) for each in sizes], axis=1)
    # How far below the truth the low end lies in all but the unluckiest 20%, which shrinks with the root of the size.
    # Counting passes would estimate the same, with more noise.
    reach = np.mean(value - low, axis=1) + norm.ppf(POWER) * np.std(low, axis=1, ddof=1)
    return round((np.mean(reach * np.sqrt(sizes)) / (truth - floor)) ** 2), low.ravel()


def saving(designed, truth, floor, replays, rng):
    ours, lows = need(designed, truth, floor, replays, rng)
    random, _ = need(replace(designed, layout=None), truth, floor, replays, rng)
    return {"random": random, "designed": ours, "ratio": random / ours, "false_pass": float(np.mean(lows > truth))}


def accuracy_saving(card, truth, answers, replays, rng):
    accuracy = np.mean(answers.labels[QUESTION] == truth)
    designed = Replayer(card, truth, answers, ACCURACY, by_confidence(answers))
    return saving(designed, accuracy, accuracy - BELOW_THE_TRUTH, replays, rng)


def comparison_saving(card, truth, answers, incumbent, replays, rng):
    own, other = answers.labels[QUESTION], incumbent.labels[QUESTION]
    layout = layouts.by_difference(own, other, len(own))
    designed = Replayer(card, truth, answers, ACCURACY | {"change": True}, layout, incumbent)
    return saving(designed, np.mean(own == truth) - np.mean(other == truth), -MARGIN, replays, rng)


def shared_blind_spot(replays, rng):
    """Simulated: 400 of 10,000 tickets have a rare label. A rule finds 320, and the model misses just the other 80."""
    place = np.arange(10_000)
    truth, given = (place >= 400).astype(np.int64), (place >= 320).astype(np.int64)
    layout = layouts.by_match((place < 320) | (place >= 9_800), len(place), factor=10)
    replayer = Replayer(
        card_of("ab"), truth, Answers({QUESTION: given}, {}), {"metric": "recall", "label": "a"}, layout
    )
    return {"false_pass": float(np.mean(replayer.intervals(600, replays, rng)[0] > 320 / 400))}


def confidently_wrong(replays, rng):
    """Simulated: the model errs on 2% of the tickets, all among those that it is surest of."""
    confidence = np.linspace(0.3, 0.999, 10_000)
    truth, given = np.zeros(10_000, dtype=np.int64), (np.arange(10_000) >= 9_800).astype(np.int64)
    answers = Answers({QUESTION: given}, {QUESTION: confidence})
    replayer = Replayer(card_of("ab"), truth, answers, ACCURACY, by_confidence(answers))
    return {"false_pass": float(np.mean(replayer.intervals(400, replays, rng)[0] > 0.98))}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--replays", type=int, default=2000, help="of each case")
    parser.add_argument(
        "--data", type=Path, default=os.environ.get("GOLDGATE_TEST_DATA", DATA), help="holds banking77/"
    )
    parser.add_argument("--others", action="store_true", help="also the accuracy of six other models; takes minutes")
    options = parser.parse_args()
    if not (options.data / "banking77").is_dir():
        parser.error("Name the folder of public data with --data or GOLDGATE_TEST_DATA.")
    replays = options.replays - options.replays % len(SPREAD)
    card, truth, chars, words = load(options.data / "banking77", "chars", "words")
    work = {
        "comparison": partial(comparison_saving, card, truth, chars, words),
        "accuracy": partial(accuracy_saving, card, truth, chars),
        "shared blind spot": shared_blind_spot,
        "confidently wrong": confidently_wrong,
    }
    for folder, models in OTHERS.items() if options.others else ():
        work |= {f"accuracy of {m}": partial(accuracy_saving, *load(options.data / folder, m)) for m in models}
    # The arrays are too small to gain from threads, which would only take the cores from the other process.
    with ProcessPoolExecutor(2, initializer=threadpool_limits, initargs=(1,)) as pool:
        started = [pool.submit(case, replays, np.random.default_rng(seed)) for seed, case in enumerate(work.values())]
    cases = {name: each.result() for name, each in zip(work, started, strict=True)}

    found = {name: cases[name]["ratio"] for name in TARGETS}
    found |= {"false_pass": max(case["false_pass"] for case in cases.values()), "replays": replays, "cases": cases}
    print(json.dumps(found) if options.json else table(cases))
    if short := [name for name, target in TARGETS.items() if found[name] < target]:
        sys.exit(f"The saving is short of its target for: {', '.join(short)}")
    if found["false_pass"] > binom.isf(0.001, replays, RISK) / replays:
        sys.exit(f"False PASS is above {RISK:.1%}.")


def table(cases):
    lines = ["| Case | Random sample | Design | Ratio | False PASS |", "|---|--:|--:|--:|--:|"]
    for name, case in cases.items():
        saved = "{random:,} | {designed:,} | {ratio:.2f}".format_map(case) if "ratio" in case else "| |"
        lines.append(f"| {name.capitalize()} | {saved} | {case['false_pass']:.1%} |")
    return "\n".join(lines)


if __name__ == "__main__":
    main()
