"""How often a criterion passes when it should not, and how often when it should.

    python -m benchmarks.false_pass [--replays N] [--only WORD]

Tickets are drawn from populations whose true figure is known, and judged by the product's own scorer.
Prints a Markdown table, and exits with 1 if a rate exceeds 2.5% by more than simulation error explains.
"""

import argparse
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from unittest import mock

import numpy as np
from scipy.stats import binom, lognorm

from benchmarks.drawn_cases import DRAWN_CASES
from evaluation.plan import Plan
from evaluation.scoring.inputs import Answers, Split
from evaluation.scoring.metrics import METRICS
from evaluation.scoring.scorer import Scorer
from evaluation.scoring.verdicts import Verdict, judge
from labeling.card import Card
from labeling.stats import dirichlet

SIZES = (30, 100, 800, 3000)
TAIL = 0.025
DRAWS = 2000
RESAMPLES = 400
# A sample that expects this many errors has none 3.3% of the time, so any interval that passes it shows.
RARE_ERRORS = 3.4
LATENCY = lognorm(0.8, scale=400)
DEADLINE = LATENCY.ppf(0.98)
COSTS = {"abstain": 3, "wrong": 6, "rules": [{"truth": "0", "cost": 120}]}


# The true figures and the bootstrap's are computed here, apart from the product's code. Each function takes
# confusion matrices whose last column is abstaining. Label 0 is the rare and costly one.
def hits(matrix):
    return np.diagonal(matrix, axis1=-2, axis2=-1)


def ratio(top, bottom):
    return np.where(bottom > 0, top, np.nan) / np.where(bottom > 0, bottom, 1)


def accuracy(matrix):
    return hits(matrix).sum(-1) / matrix.sum((-2, -1))


def abstention_rate(matrix):
    return matrix[..., -1].sum(-1) / matrix.sum((-2, -1))


def coverage(matrix):
    return 1 - abstention_rate(matrix)


def answered_accuracy(matrix):
    return ratio(hits(matrix).sum(-1), matrix[..., :-1].sum((-2, -1)))


def precision(matrix):
    return ratio(matrix[..., 0, 0], matrix[..., 0].sum(-1))


def recall(matrix):
    return ratio(matrix[..., 0, 0], matrix[..., 0, :].sum(-1))


def in_scope_accuracy(matrix):
    return ratio(hits(matrix)[..., :-1].sum(-1), matrix[..., :-1, :].sum((-2, -1)))


def out_of_scope_recall(matrix):
    return ratio(hits(matrix)[..., -1], matrix[..., -1, :].sum(-1))


def routed_recall(matrix):
    return ratio(matrix[..., 0, 0] + matrix[..., 0, -1], matrix[..., 0, :].sum(-1))


def f1s(matrix):
    support = matrix.sum(-1)
    return np.where(support > 0, ratio(2 * hits(matrix), support + matrix.sum(-2)[..., :-1]), np.nan)


def macro_f1(matrix):
    return np.nanmean(f1s(matrix), axis=-1)


def weighted_f1(matrix):
    return np.nansum(f1s(matrix) * matrix.sum(-1), axis=-1) / matrix.sum((-2, -1))


def cost(matrix):
    wrong = matrix[..., :-1].sum(-1) - hits(matrix)
    spent = 120 * wrong[..., 0] + 6 * wrong[..., 1:].sum(-1) + 3 * matrix[..., -1].sum(-1)
    return spent / matrix.sum((-2, -1))


@dataclass(frozen=True)
class Case:
    name: str
    criterion: dict[str, str]
    figure: Callable | float  # of a confusion matrix, or the share of a latency percentile or of calls in time
    margin: float  # how far inside the target the truth lies when power is measured
    shares: tuple[float, ...] = (0.05, 0.1, 0.2, 0.25, 0.4)
    error_rate: float = 0.05
    abstaining: float = 0
    plan: dict = field(default_factory=dict)
    sizes: tuple[int, ...] = SIZES
    replay_share: float = 1
    out_of_scope: bool = False  # whether the last label stands for it, and answering that label for abstaining
    erring: int = 0  # the label that the few errors fall on
    failing: float = 0  # the share of calls that fail at once, and so never answer

    def population(self, errors_by_label):
        labels = len(self.shares)
        errors = np.minimum(errors_by_label, 0.8 * np.array(self.shares))
        matrix = np.tile((errors / (labels - 1))[:, None], labels + 1)
        matrix[:, -1] = self.abstaining * np.array(self.shares)
        np.fill_diagonal(matrix, self.shares - errors - matrix[:, -1])
        return matrix

    @property
    def is_fallback_share(self):
        return self.criterion["metric"] == "fallback_share"

    def truth(self, population):
        if callable(self.figure):
            return float(self.figure(population))
        if self.is_fallback_share:
            return 1 - (1 - self.failing) * self.figure
        return float(LATENCY.ppf(self.figure / (1 - self.failing)))

    def populations(self, size):
        """Errors spread over all labels, then a few errors that all fall on one label."""
        yield self.population(self.error_rate * np.array(self.shares))
        if callable(self.figure):
            yield self.population(np.eye(len(self.shares))[self.erring] * RARE_ERRORS / size)


CASES = (
    Case("Accuracy", {"metric": "accuracy"}, accuracy, 0.03),
    Case(
        "A 5% rate, Wilson",
        {"metric": "abstention_rate"},
        abstention_rate,
        0.03,
        abstaining=0.05,
        plan={"proportions": "wilson"},
    ),
    Case("Routed recall", {"metric": "routed_recall", "label": "0"}, routed_recall, 0.1, abstaining=0.1),
    Case("F1 of a label", {"metric": "f1", "label": "0"}, lambda matrix: f1s(matrix)[..., 0], 0.1),
    Case("Macro F1, 2 labels", {"metric": "macro_f1"}, macro_f1, 0.03, shares=(0.5, 0.5)),
    Case("Macro F1, 5 labels", {"metric": "macro_f1"}, macro_f1, 0.05),
    Case(
        "Macro F1, 20 labels",
        {"metric": "macro_f1"},
        macro_f1,
        0.05,
        shares=tuple(np.arange(1, 21) / 210),
        error_rate=0.3,
        sizes=(3000,),
        replay_share=0.5,
    ),
    Case("Weighted F1, 2 labels", {"metric": "weighted_f1"}, weighted_f1, 0.03, shares=(0.5, 0.5)),
    Case("Weighted F1, 5 labels", {"metric": "weighted_f1"}, weighted_f1, 0.03),
    Case("Cost", {"metric": "cost"}, cost, 1, abstaining=0.1, plan={"costs": COSTS}),
    Case("Latency p50", {"metric": "latency_p50"}, 0.5, 100),
    Case("Latency p95", {"metric": "latency_p95"}, 0.95, 500),
    Case("Latency p99", {"metric": "latency_p99"}, 0.99, 1500),
    Case("Latency p95, 2% of calls fail", {"metric": "latency_p95"}, 0.95, 1000, failing=0.02),
    Case("Fallback share", {"metric": "fallback_share"}, 0.98, 0.02, plan={"deadline_ms": DEADLINE}, failing=0.01),
    Case("Coverage", {"metric": "coverage"}, coverage, 0.03, abstaining=0.1),
    Case("Abstention rate", {"metric": "abstention_rate"}, abstention_rate, 0.03, abstaining=0.05),
    Case("Answered accuracy", {"metric": "answered_accuracy"}, answered_accuracy, 0.03, abstaining=0.1),
    Case("In-scope accuracy", {"metric": "in_scope_accuracy"}, in_scope_accuracy, 0.03, out_of_scope=True),
    Case(
        "Out-of-scope recall", {"metric": "out_of_scope_recall"}, out_of_scope_recall, 0.1, out_of_scope=True, erring=-1
    ),
    Case("Precision", {"metric": "precision", "label": "0"}, precision, 0.1, erring=-1),
    Case("Recall", {"metric": "recall", "label": "0"}, recall, 0.1),
)


def replay(case, population, size, replays, rng):
    """Shares of passes: ours and the bootstrap's with the truth just outside the target, then inside it."""
    in_scope = len(population) - case.out_of_scope
    card = Card.from_data({"task": "Simulated", "questions": [{"key": "q", "labels": list(map(str, range(in_scope)))}]})
    truth = case.truth(population)
    side, sign = ("at_least", 1) if callable(case.figure) and case.figure is not cost else ("at_most", -1)
    targets = np.array([truth + sign * 1e-9, truth - sign * case.margin])
    plan = Plan.from_data(case.plan | {"criteria": [case.criterion | {side: each} for each in targets]})
    quantity = plan.criteria[0].quantity(card)

    passes = np.zeros((2, 2))
    for seed in range(replays):
        counts = rng.multinomial(size, population.ravel())
        labels, answers = np.divmod(np.repeat(np.arange(population.size), counts), population.shape[1])
        labels[labels >= in_scope] = answers[answers >= in_scope] = -1
        latency = None if callable(case.figure) else LATENCY.rvs(size, random_state=rng)
        failed = rng.random(size) < case.failing if case.failing else None
        given = Answers({"q": answers}, {}, latency if failed is None else np.where(failed, 1, latency), failed=failed)
        split = Split({"q": labels}, {}, ["agreed"] * size, {"q": np.zeros(size, dtype=bool)})
        scorer = Scorer(card, plan, split, given, thresholds={}, tail=TAIL, seed=seed)
        passes[:, 0] += [judge(each, scorer.measure(quantity)) is Verdict.PASS for each in plan.criteria]

        if latency is None:
            resampled = rng.multinomial(size, counts / size, RESAMPLES).reshape(-1, *population.shape)
            figures = case.figure(resampled)
        elif case.is_fallback_share:
            figures = rng.binomial(size, np.mean(failed | (latency > DEADLINE)), RESAMPLES) / size
        else:
            # The k-th smallest of a resample lies at a Beta-distributed rank of the sample.
            rank = np.ceil(case.figure * size)
            figures = np.sort(given.latency_ms)[(size * rng.beta(rank, size + 1 - rank, RESAMPLES)).astype(int)]
        if len(figures := figures[~np.isnan(figures)]):
            passes[:, 1] += np.quantile(sign * figures, TAIL) >= sign * targets
    return passes / replays


def rates(case, size, replays, rng):
    """By population, by the truth outside or inside the target, and by ours or the bootstrap's."""
    if isinstance(case, Case):
        return np.array([replay(case, each, size, replays, rng) for each in case.populations(size)])
    return np.array([case.replay(size, rare, replays, TAIL, rng) for rare in (0, RARE_ERRORS)])[..., None] * [1, np.nan]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--replays", type=int, default=2000)
    parser.add_argument("--only", default="", help="run the cases with this in their name")
    options = parser.parse_args()
    covered = {case.criterion["metric"] for case in (*CASES, *DRAWN_CASES)}
    if missing := [name for name, metric in METRICS.items() if metric.unit != "count" and name not in covered]:
        sys.exit(f"These metrics have an interval and no case: {', '.join(missing)}")
    print("| Criterion | Tickets | False PASS | Bootstrap's | Power | Bootstrap's |")
    print("|---|--:|--:|--:|--:|--:|")
    exceeded = []
    for number, case in enumerate((*CASES, *DRAWN_CASES)):
        for size in case.sizes if options.only.lower() in case.name.lower() else ():
            replays, rng = int(options.replays * case.replay_share), np.random.default_rng([number, size])
            results = rates(case, size, replays, rng)
            worst, power = results[:, 0].max(axis=0), results[0, 1]
            cells = [case.name, f"{size:,}", *(f"{x:.1%}" for x in worst), *(f"{x:.0%}" for x in power)]
            print(f"| {' | '.join(cells)} |".replace("nan%", ""), flush=True)
            # Wilson's interval is known to exceed the limit, and is here to show by how much.
            if "proportions" not in case.plan and worst[0] > binom.isf(0.001, replays, TAIL) / replays:
                exceeded.append(f"{case.name} at {size:,}")
    if exceeded:
        sys.exit(f"False PASS is above {TAIL:.1%} for: {', '.join(exceeded)}")


if __name__ == "__main__":
    # Fewer draws than a real run takes make each interval noisier, and keep the simulation to minutes.
    with mock.patch.multiple(dirichlet, MOST_DRAWS=DRAWS, FEWEST_DRAWS=DRAWS):
        main()
