"""How often a challenge leads to a false PASS: `python -m benchmarks.challenge_bias`. All labels are simulated.

The candidate's true accuracy equals the floor, so every PASS is a false one. A tenth of the gold labels are wrong. The
candidate is right on 30% of those and shares the mistake on 30%, so that the labels as they stand favour nobody.
"""

import argparse
import json
from collections import Counter

import numpy as np

from labeling.settling import Vote, upheld
from labeling.stats.intervals import clopper_pearson

FLOOR = 0.85
JUDGES_ERR = 0.05
# The true label is 0. Each kind of ticket: its gold label, the candidate's answer, and its share.
_KINDS = np.array([(0, 0, 0.82), (0, 1, 0.08), (1, 0, 0.03), (1, 1, 0.03), (1, 2, 0.04)])


def replay(tickets: int, rng: np.random.Generator) -> dict[str, bool]:
    gold, answer = _KINDS[rng.choice(len(_KINDS), tickets, p=_KINDS[:, 2]), :2].astype(int).T
    first, second = rng.choice(3, (2, tickets), p=[1 - JUDGES_ERR, JUDGES_ERR / 2, JUDGES_ERR / 2])
    reviewed = _OUTCOMES[gold, first, second]
    errors = gold != answer
    sample = errors.copy()
    sample[rng.permutation(np.flatnonzero(~errors))[: errors.sum()]] = True
    sided = np.where((first == answer) | (second == answer), answer, reviewed)

    def passes(*rulers: np.ndarray) -> bool:
        return all(clopper_pearson(int((each == answer).sum()), tickets, 0.025).low >= FLOOR for each in rulers)

    return {
        "no challenge": passes(gold),
        "errors only, unguarded": passes(np.where(errors, reviewed, gold)),
        "errors and controls, unguarded": passes(np.where(sample, reviewed, gold)),
        "errors and controls": passes(np.where(sample, reviewed, gold), gold),
        "whole test, lead sides with the candidate, unguarded": passes(sided),
        "whole test, lead sides with the candidate": passes(sided, reviewed),
        "whole test, but only after no PASS": passes(gold) or passes(reviewed),
    }


def _outcome(gold: int, *judges: int) -> int:
    return int(upheld({"q": str(gold)}, [Vote({}, {"q": str(label)}) for label in judges], len(judges))["q"])


_OUTCOMES = np.array([_outcome(*labels) for labels in np.ndindex(3, 3, 3)]).reshape(3, 3, 3)


def false_pass_rates(tickets: int, replays: int, seed: int = 0) -> dict[str, float]:
    rng, passed = np.random.default_rng(seed), Counter[str]()
    for _ in range(replays):
        passed.update({name: int(verdict) for name, verdict in replay(tickets, rng).items()})
    return {name: count / replays for name, count in passed.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tickets", type=int, default=1000)
    parser.add_argument("--replays", type=int, default=10_000)
    options = parser.parse_args()
    print(json.dumps(false_pass_rates(options.tickets, options.replays), indent=2))
