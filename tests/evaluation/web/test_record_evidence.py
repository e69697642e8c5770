"""What a record states of a run that was given more than predictions."""

import hashlib
import random

from evaluation.actions.attachments import Attachments
from evaluation.actions.plans import lock_plan
from evaluation.actions.runs import request_run
from evaluation.plan import Plan
from tests.evaluation.web.test_decision_records import download, every_format
from tests.support.inconclusive import answers, inconclusive, truth
from tests.support.scored import floor
from tests.support.team import table
from workspace.jobs.runner import wait_for

KEYS = range(1, 101)
PLAN = {
    "stability": {"group": "thread"},
    "drift": "yes",
    "criteria": [
        {"metric": "accuracy", "change": True, "at_least": -0.01},
        {"metric": "ece", "at_most": 0.5},
        {"metric": "flap_rate", "at_most": 0.9},
    ],
}


def text(n):
    return f"{random.Random(n).getrandbits(160):040x}"


def signed(team, incumbent_wrong=range(2, 22), trained_on=range(2, 14)):
    """The candidate is wrong on ticket 1 alone, and always 80% sure."""
    dated = [
        {"id": n, "text": text(n), "thread": (n - 1) // 10, "date": f"2026-05-{(n - 1) % 10 + 1:02}"} for n in KEYS
    ]
    team.import_tickets(dated, slices=("thread",))
    team.settle({n: truth(n) for n in KEYS})
    gold = team.freeze(dev_share=0)
    training = table([{"text": text(n)} for n in (*trained_on, 500)])
    digest = hashlib.sha256(training[1].getvalue()).hexdigest()
    recent = table([{"id": n, "text": "Longer. " * 20} for n in range(60)])
    attached = Attachments(table(answers(KEYS, incumbent_wrong), "old.csv"), training, recent)
    plan = lock_plan(team.lead, team.project, Plan.from_data(PLAN), gold.card.card)
    own = table([row | {"confidence": 0.8} for row in answers(KEYS)])
    wait_for(request_run(team.lead, gold, plan, "test", own, attached=attached))
    team.sign(team.project.runs.get(), ships=False)
    return digest


def test_the_record_states_comparison_calibration_leakage_drift_stability_and_sanity(team):
    digest = signed(team)

    markdown = download(team, team.lead, "md")

    expected = [
        r"| Change in accuracy | at least −1 point | \+19.0 points | 21 of 100 differ |",
        "It differs from “old” on 21 of 100 tickets: 20 fixed and 1 newly broken.",
        r"| Accuracy | 80.0% | 99.0% | \+19.0 points |",
        "Underconfident: it is 80.0% sure and 99.0% right.",
        "12 tickets with an identical text",
        "9 of 88 differ",
        "median: 40 to 159",
        "**Grouped by:** thread",
        "No ticket has these labels, so nothing is known about them: Security.",
        digest,
    ]
    assert [words for words in expected if words not in markdown] == []


def test_a_few_tickets_that_differ_or_leaked_give_no_label_away(team):
    signed(team, incumbent_wrong=(2, 3), trained_on=(1,))

    assert all("2 fixed" in each and "other 99" in each for each in every_format(team, team.lead))
    for each in every_format(team, team.add("viewer", "viewer")):
        assert "too few test tickets to be shown" in each
        assert not any(words in each for words in ("fixed and", "other 99", "+1.0 point"))


def test_erased_tickets_and_blockers_are_caveats_and_an_older_scorecard_can_still_be_signed(team):
    run = inconclusive(team, plan=floor(0.9))
    run.scorecard |= {"erased": 2, "blockers": ["It crashed."]}
    caveats = next(part for part in team.sign(run).content["sections"] if part["title"] == "Caveats")
    assert [note[:18] for note in caveats["notes"]] == ["It crashed.", "Erased: 2 tickets."]

    for key in ("blockers", "leakage", "incumbent", "training", "drift", "groups", "erased"):
        del run.scorecard[key]
    for key in ("sanity", "calibration", "comparison"):
        del run.scorecard["questions"][0][key]
    for key in ("change", "relative"):
        del run.scorecard["criteria"][0][key]

    titles = [part["title"] for part in team.sign(run).content["sections"]]
    assert titles == ["Summary", "Criteria", "Caveats", "Results and baselines", "Costs", "Attempts", "Digests"]
