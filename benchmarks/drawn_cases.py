"""The cases of `false_pass` that a confusion matrix cannot describe: changes, calibration and stability.

Each population is a fixed pool, from which samples are drawn with replacement, so its true figure is exact. The
figures are computed here, apart from the product's code.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby

import numpy as np
from sklearn.metrics import f1_score

from evaluation.plan import Plan
from evaluation.scoring.inputs import Answers, Incumbent, Split
from evaluation.scoring.scorer import Scorer
from evaluation.scoring.verdicts import Verdict, judge
from labeling.card import Card

POOL = 100_000
SHARES = (0.05, 0.1, 0.2, 0.25, 0.4)
NONE = len(SHARES)
CARD = Card.from_data({"task": "Simulated", "questions": [{"key": "q", "labels": list("01234")}]})
TEMPERATURE = 1.5
THREAD = 12  # messages, a minute apart


# A pool has a line for each independent unit: a ticket, or a thread.
def answers(rng, rare):
    """Two models that share most mistakes. With `rare`, the candidate differs only by a few, on the rarest label."""
    truth = rng.choice(NONE, POOL, p=SHARES)

    def erring(given, rate):
        slips = rng.random(POOL) < rate
        return np.where(slips, (truth + rng.integers(1, NONE, POOL)) % NONE, given)

    shared = np.where(rng.random(POOL) < 0.05, NONE, erring(truth, 0.04))
    if rare:
        slips = (truth == 0) & (shared == 0) & (rng.random(POOL) < rare / SHARES[0])
        return {"truth": truth, "own": np.where(slips, 1, shared), "other": shared}
    return {"truth": truth, "own": erring(shared, 0.03), "other": erring(shared, 0.03)}


def confidences(rng, rare, own_bias=0.05):
    """The incumbent is calibrated, and the candidate too sure. With `rare`, it is only wrong when surest."""
    truth, chance = rng.choice(NONE, POOL, p=SHARES), 0.5 + 0.5 * rng.beta(3, 1, POOL)
    given = np.where(rng.random(POOL) < chance, truth, (truth + 1) % NONE)
    pool = {"truth": truth, "own": given, "other": given, "other_sure": chance}
    if rare:
        slips = rng.random(POOL) < rare
        return pool | {"own": np.where(slips, (truth + 1) % NONE, given), "own_sure": np.where(slips, 1, chance)}
    return pool | {"own_sure": np.minimum(chance + own_bias, 0.999)}


def threads(rng, rare):
    """Threads differ in how restless they are. With `rare`, nearly all are steady, and a few change every time."""
    restless = (rng.random(POOL // 10) < rare) * 1.0 if rare else rng.beta(1, 6, POOL // 10)
    given = np.cumsum(rng.random((len(restless), THREAD)) < restless[:, None], axis=1) % NONE
    return {"truth": given, "own": given}


def accuracy(truth, given):
    return np.mean(truth == given)


def answered_accuracy(truth, given):
    return np.mean((truth == given)[given != NONE])


def recall(truth, given):
    return np.mean(given[truth == 0] == 0)


def f1(truth, given, average="macro", labels=range(NONE)):
    return f1_score(truth, given, labels=list(labels), average=average)


def cost(truth, given):
    return np.mean(np.where(given == NONE, 3, np.where(truth == 0, 120, 6) * (truth != given)))


def brier(truth, given, sure):
    return np.mean((sure - (truth == given)) ** 2)


def ece(truth, given, sure):
    bins = np.searchsorted(np.quantile(sure, np.arange(1, 10) / 10), sure)
    return np.abs(np.bincount(bins, (truth == given) - sure)).sum() / len(sure)


def of(figure, side="own"):
    return lambda pool: figure(*(pool[name] for name in ("truth", side, f"{side}_sure") if name in pool))


def change(figure):
    return lambda pool: of(figure)(pool) - of(figure, "other")(pool)


def relative(figure):
    return lambda pool: of(figure)(pool) / of(figure, "other")(pool) - 1


def gain(pool):
    sure, doubt = pool["own_sure"] ** (1 / TEMPERATURE), (1 - pool["own_sure"]) ** (1 / TEMPERATURE)
    return 1 - brier(pool["truth"], pool["own"], sure / (sure + doubt)) / of(brier)(pool)


def blocks(pool):
    """Each thread's blocks, as answers and minutes."""
    for thread in pool["own"].tolist():
        found = [[answer, len(list(run))] for answer, run in groupby(thread)]
        found[-1][1] -= 1
        yield found


def flap_rate(pool, merge=0):
    return sum(len(merged(thread, merge)) - 1 for thread in blocks(pool)) / pool["own"].size


def lasting(pool, minutes, merge=0):
    return np.mean([length >= minutes for thread in blocks(pool) for length in merged(thread, merge)])


def merged(thread, shortest):
    lengths, current = [0], None
    for answer, minutes in thread:
        if minutes >= shortest:
            lengths += [0] * (current not in (None, answer))
            current = answer
        lengths[-1] += minutes
    return lengths


@dataclass(frozen=True)
class DrawnCase:
    name: str
    criterion: dict
    figure: Callable
    pool: Callable
    margin: float  # positive for a floor, and negative for a ceiling
    plan: dict = field(default_factory=dict)
    sizes: tuple[int, ...] = (100, 800, 3000)
    replay_share: float = 1

    def scorer(self, plan, sample, tail, seed):
        tickets = {name: values.ravel() for name, values in sample.items()}
        count = len(tickets["truth"])

        def written(side):
            stated = {"q": tickets[f"{side}_sure"]} if f"{side}_sure" in tickets else {}
            return Answers({"q": np.where(tickets[side] == NONE, -1, tickets[side])}, stated)

        columns = {"thread": (np.arange(count) // THREAD).astype(str).tolist()} if plan.stability else {}
        several = {"q": np.zeros(count, dtype=bool)}
        split = Split({"q": tickets["truth"]}, columns, ["agreed"] * count, several, times=60.0 * np.arange(count))
        incumbent = Incumbent({"q": tickets["other"]}, written("other")) if "other" in tickets else None
        how = {"thresholds": {}, "temperatures": {"q": TEMPERATURE}, "incumbent": incumbent}
        return Scorer(CARD, plan, split, written("own"), tail=tail, seed=seed, **how)

    def replay(self, size, rare_errors, replays, tail, rng):
        """Shares of passes with the truth just outside the target, and inside it."""
        units = size // THREAD if self.pool is threads else size
        pool = self.pool(rng, rare_errors / units)
        truth, side = float(self.figure(pool)), "at_least" if self.margin > 0 else "at_most"
        plan = Plan.from_data(self.plan | {"criteria": [self.criterion | {side: 0}]})
        targets = (truth + np.sign(self.margin) * 1e-9, truth - self.margin)
        criteria = [plan.criteria[0].model_copy(update={side: each}) for each in targets]
        passes = np.zeros(2)
        for seed in range(replays):
            drawn = rng.integers(len(pool["truth"]), size=units)
            scorer = self.scorer(plan, {name: values[drawn] for name, values in pool.items()}, tail, seed)
            passes += [judge(each, scorer.measure(each.quantity(CARD))) is Verdict.PASS for each in criteria]
        return passes / replays


def changed(metric, **qualifiers):
    return {"metric": metric, "change": True, **qualifiers}


COSTS = {"costs": {"abstain": 3, "wrong": 6, "rules": [{"truth": "0", "cost": 120}]}}
IN_ORDER = {"stability": {"group": "thread"}}
DRAWN_CASES = (
    DrawnCase("Change in accuracy", changed("accuracy"), change(accuracy), answers, 0.02),
    DrawnCase("Change in answered accuracy", changed("answered_accuracy"), change(answered_accuracy), answers, 0.02),
    DrawnCase("Change in recall", changed("recall", label="0"), change(recall), answers, 0.1),
    DrawnCase("Change in F1", changed("f1", label="0"), change(partial(f1, labels=[0])), answers, 0.1),
    DrawnCase(
        "Relative change in macro F1", changed("macro_f1", relative=True), relative(f1), answers, 0.05, replay_share=0.5
    ),
    DrawnCase(
        "Change in weighted F1",
        changed("weighted_f1"),
        change(partial(f1, average="weighted")),
        answers,
        0.03,
        replay_share=0.5,
    ),
    DrawnCase("Relative change in cost", changed("cost", relative=True), relative(cost), answers, -1, COSTS),
    DrawnCase("ECE", {"metric": "ece"}, of(ece), confidences, -0.03),
    DrawnCase("Change in ECE", changed("ece"), change(ece), confidences, -0.02, replay_share=0.5),
    DrawnCase(
        "Change in ECE, models alike",
        changed("ece"),
        change(ece),
        partial(confidences, own_bias=0.003),
        -0.01,
        replay_share=0.5,
    ),
    DrawnCase("Brier score", {"metric": "brier"}, of(brier), confidences, -0.02),
    DrawnCase("Change in Brier score", changed("brier"), change(brier), confidences, -0.01),
    DrawnCase("Brier gain", {"metric": "brier_gain"}, gain, partial(confidences, own_bias=0.15), 0.05),
    DrawnCase("Flap rate", {"metric": "flap_rate"}, flap_rate, threads, -0.05, IN_ORDER),
    DrawnCase(
        "Flap rate, merged",
        {"metric": "flap_rate", "merge": "2m"},
        partial(flap_rate, merge=2),
        threads,
        -0.05,
        IN_ORDER,
    ),
    DrawnCase(
        "Long blocks", {"metric": "long_blocks", "duration": "5m"}, partial(lasting, minutes=5), threads, 0.15, IN_ORDER
    ),
    DrawnCase(
        "Long blocks, merged",
        {"metric": "long_blocks", "duration": "5m", "merge": "2m"},
        partial(lasting, minutes=5, merge=2),
        threads,
        0.15,
        IN_ORDER,
    ),
    DrawnCase(
        "Short blocks",
        {"metric": "short_blocks", "duration": "2m"},
        lambda pool: 1 - lasting(pool, 2),
        threads,
        -0.15,
        IN_ORDER,
    ),
)
