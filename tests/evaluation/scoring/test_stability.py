from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.evaluation.scoring.samples import plan_of, scored, tickets
from workspace.errors import Invalid

ASKED = [
    {"metric": "flap_rate"},
    {"metric": "flap_rate", "merge": "2m"},
    {"metric": "long_blocks", "duration": "3 minutes"},
    {"metric": "long_blocks", "duration": "180s", "merge": "2m"},
    {"metric": "short_blocks", "duration": "2m"},
]
PLAN = plan_of(*(each | {"at_most": 0.5} for each in ASKED), stability={"group": "thread"})


def counts(rows):
    """Numerator and denominator of each criterion, from (thread, minute, answer)."""
    threads, minutes, answers = zip(*rows, strict=True)
    split, given_answers = tickets([0] * len(rows), answers, columns={"thread": list(threads)})
    card = scored(PLAN, (replace(split, times=60.0 * np.array(minutes)), given_answers))
    return [(each["numerator"], each["denominator"]) for each in card["criteria"]]


def test_a_worked_thread():
    # A lasts 3 minutes, B 1, A 2 and C 4. Merged, A lasts 6.
    rows = [("t", minute, "ABC".index(answer)) for minute, answer in enumerate("AAABAACCCCC")]
    assert counts(rows[::-1]) == [(3, 11), (1, 11), (2, 4), (2, 2), (1, 4)]


def test_tickets_without_a_group_are_not_one_thread():
    assert counts([("", 0, 0), ("", 1, 1), ("", 2, 0)])[0] == (0, 3)


def durations(thread, merge):
    end = thread[-1][0]

    def blocks(points):
        starts = [next(run) for _, run in groupby(points, key=lambda point: point[1])]
        return [
            (start, answer, stop - start)
            for (start, answer), (stop, _) in zip(starts, [*starts[1:], (end, 0)], strict=True)
        ]

    long = [(start, answer) for start, answer, minutes in blocks(thread) if minutes >= merge] or thread[:1]
    return [minutes for _, _, minutes in blocks([(thread[0][0], long[0][1]), *long[1:]])]


@given(st.dictionaries(st.tuples(st.sampled_from("abc"), st.integers(0, 15)), st.integers(-1, 1), min_size=1))
def test_any_threads_give_what_a_plain_loop_does(answers):
    threads = [
        sorted((minute, a) for (t, minute), a in answers.items() if t == name) for name in {t for t, _ in answers}
    ]
    raw, merged = ([minutes for each in threads for minutes in durations(each, merge)] for merge in (0, 2))
    assert counts([(*key, answer) for key, answer in answers.items()]) == [
        (len(raw) - len(threads), len(answers)),
        (len(merged) - len(threads), len(answers)),
        (sum(each >= 3 for each in raw), len(raw)),
        (sum(each >= 3 for each in merged), len(merged)),
        (sum(each < 2 for each in raw), len(raw)),
    ]


def test_one_long_steady_thread_settles_nothing():
    split, answers = tickets([0] * 5000, [0] * 5000, columns={"thread": ["t"] * 5000})
    assert scored(PLAN, (replace(split, times=np.arange(5000.0)), answers))["criteria"][0]["verdict"] == "INCONCLUSIVE"


@pytest.mark.parametrize(
    ("criterion", "stability", "message"),
    [
        ({"metric": "flap_rate"}, None, "needs “stability”"),
        ({"metric": "long_blocks"}, {"group": "g"}, "needs a “duration”"),
        ({"metric": "long_blocks", "duration": "120"}, {"group": "g"}, "is not a duration"),
        ({"metric": "accuracy", "merge": "2m"}, {"group": "g"}, "takes no “merge”"),
    ],
)
def test_an_incomplete_criterion_is_refused(criterion, stability, message):
    with pytest.raises(Invalid) as refusal:
        plan_of(criterion | {"at_most": 0.5}, stability=stability)
    assert message in refusal.value.problems[0].message
