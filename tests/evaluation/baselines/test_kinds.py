"""What each kind of baseline answers, and what a plan may say about them."""

import subprocess
import sys

import numpy as np
import pytest

from evaluation.baselines.base import Dev, Tickets
from evaluation.plan import Plan
from evaluation.plan_form import as_form
from tests.evaluation.scoring.samples import BILLING, CARD, HOWTO, NONE, OUTAGE, SECURITY, TWO_QUESTIONS, plan_of
from workspace.errors import Invalid

NO_DEV = Dev(Tickets(0), {})


def texts(*written):
    return Tickets(len(written), list(written))


def dev_of(tickets, labels):
    return Dev(tickets, {"queue": np.array(labels)})


def answered(baseline, tickets, dev=NO_DEV):
    rung = plan_of(baselines=[baseline]).ladder[-1]
    return rung.answers(CARD, tickets, dev).labels["queue"].tolist()


def rules(*listed, **rest):
    return {"kind": "rules", "rules": list(listed), **rest}


def test_the_first_rule_that_matches_decides_wherever_in_the_text_it_matches():
    baseline = rules(
        {"label": "security", "keywords": "hacked, log in attempt"},
        {"label": "abstain", "keywords": ["lawyer"]},
        {"label": "billing", "pattern": r"refund|invoice \d+"},
        default="how to",
    )
    tickets = texts("Refunds after I was HACKED", "A log\nin  attempt", "INVOICE 12", "refund, or my lawyer", "Hello")
    assert answered(baseline, tickets) == [SECURITY, SECURITY, BILLING, NONE, HOWTO]


def test_a_keyword_is_a_whole_word_in_any_alphabet_and_is_no_pattern():
    baseline = rules({"label": "billing", "keywords": "caf, счёт, c++, a.b"})
    tickets = texts("café", "the caf.", "СЧЁТ!", "расчёт", "in c++ only", "axb")
    assert answered(baseline, tickets) == [NONE, BILLING, BILLING, NONE, BILLING, NONE]


def test_a_pattern_that_would_backtrack_for_ever_finishes():
    assert answered(rules({"label": "billing", "pattern": "(a+)+$"}), texts("a" * 50_000 + "!")) == [NONE]


def test_a_column_is_read_as_the_card_spells_labels_unless_it_is_mapped():
    baseline = {"kind": "column", "column": "team", "mapping": {"Ops": "outage", "billing": "howto"}}
    tickets = Tickets(5, columns={"team": [" SECURITY", "ops", "Billing", "Sales", ""]})
    assert answered(baseline, tickets) == [SECURITY, OUTAGE, HOWTO, NONE, NONE]


def test_the_most_common_label_comes_from_dev_and_is_never_out_of_scope():
    dev = dev_of(Tickets(6), [NONE, NONE, NONE, HOWTO, HOWTO, BILLING])
    assert answered({"kind": "most_common"}, Tickets(2), dev) == [HOWTO, HOWTO]


def test_the_trained_model_learns_from_dev_and_abstains_when_unsure():
    dev = dev_of(texts(*["wrong invoice"] * 10, *["site down"] * 10), [BILLING] * 10 + [OUTAGE] * 10)
    tickets = texts("my invoice is wrong", "it is down, the site", "hello")
    assert answered({"kind": "trained", "threshold": "0.6"}, tickets, dev) == [BILLING, OUTAGE, NONE]


def test_on_dev_the_trained_model_cannot_remember_a_ticket_or_its_repeat():
    labels = np.random.default_rng(1).integers(0, 4, 100).tolist() * 2
    words = [f"word{number}" for number in range(100)] * 2
    dev = dev_of(texts(*words), labels)
    remembered, held_out = (answered({"kind": "trained"}, tickets, dev) for tickets in (texts(*words), dev.tickets))
    assert remembered == labels
    assert np.mean(np.equal(held_out, labels)) < 0.45  # chance is a quarter


@pytest.mark.parametrize(
    ("examples", "labels"), [(["one", "two"], [HOWTO, HOWTO]), (["?", "!", "…"], [HOWTO, HOWTO, 0])]
)
def test_with_nothing_to_learn_the_trained_model_gives_the_most_common_label(examples, labels):
    assert answered({"kind": "trained"}, texts("three"), dev_of(texts(*examples), labels)) == [HOWTO]


def test_entries_that_share_a_name_answer_a_question_each_and_the_rest_go_to_a_person():
    urgent = rules({"label": "high", "keywords": "now"}, question="urgency", default="low")
    listed = [rules({"label": "outage", "keywords": "down"}, question="queue"), urgent, urgent | {"name": "Half"}]
    plan = plan_of({"metric": "latency_p50", "at_most": 1}, baselines=listed)
    plan.check(TWO_QUESTIONS)
    both, half = (rung.answers(TWO_QUESTIONS, texts("down now"), NO_DEV).labels for rung in plan.ladder[2:])
    assert (both, half) == ({"queue": [OUTAGE], "urgency": [1]}, {"queue": [NONE], "urgency": [1]})


ONE_RULE = rules({"label": "billing", "keywords": "pay"})


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"baselines": [{"kind": "magic"}]}, "one of these as its “kind”"),
        ({"baselines": ["trained"]}, "Expected fields"),
        ({"baselines": [rules()]}, "between 1 and 200 rules"),
        ({"baselines": [rules({"label": "billing"})]}, "baselines › 1 › rules › 1: A rule needs keywords"),
        ({"baselines": [rules({"label": "billing", "pattern": "(?=a)"})]}, "rules › 1 › pattern: This is not an RE2"),
        ({"baselines": [ONE_RULE | {"default": "biling"}]}, "Baseline 1: “biling” is not a label"),
        ({"baselines": [ONE_RULE, ONE_RULE]}, "Baseline 2: Another baseline is already called"),
        ({"baselines": [ONE_RULE | {"name": "manual triage"}]}, "already called"),
        ({"baselines": [ONE_RULE | {"question": "mood"}]}, "no question “mood”"),
        ({"baselines": [ONE_RULE], "fallback": "keyword rule"}, "Did you mean “Keyword rules”?"),
        ({"deadline_ms": "0"}, "deadline_ms"),
        ({"threshold": "least_cost"}, "needs costs"),
    ],
)
def test_senseless_baselines_are_refused(fields, message):
    with pytest.raises(Invalid) as refusal:
        plan_of(**fields).check(CARD)
    assert message in str(refusal.value.as_json())


def test_baselines_survive_yaml_and_a_plan_without_them_stores_nothing_about_them():
    listed = [ONE_RULE, {"kind": "column", "column": "team", "mapping": {"Ops": "outage"}}, {"kind": "trained"}]
    plan = plan_of(baselines=listed, deadline_ms=800, fallback="Ticket column")
    assert Plan.read(plan.as_yaml().encode(), "plan.yaml") == plan
    assert as_form(plan, CARD)["baselines"][1]["mapping"] == [{"value": "Ops", "label": "outage"}]
    assert plan_of().as_data() == {"criteria": [{"metric": "coverage", "at_least": 0.5}]}


def test_reading_a_plan_does_not_import_scikit_learn():
    program = "import sys, evaluation.scoring.ladder; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
