"""Incumbents, training files and recent tickets, through the run job and the pages."""

import math
import re
from html import unescape

import pytest

from evaluation.queries.decisions import draft_of
from evaluation.queries.disclosure import disclosed
from tests.support.scored import floor, frozen, predicted, read, table_rows, words
from workspace.errors import Invalid
from workspace.models import Role

LABELS = ["billing", "outage"] * 50
ROWS = predicted(LABELS, confidence=0.9)
NO_WORSE = {"criteria": [{"metric": "accuracy", "change": True, "at_least": -0.1}]}


def wrong_on(*numbers):
    return [row | {"label": "security"} if row["id"] in numbers else row for row in ROWS]


@pytest.fixture
def gold(team):
    return frozen(team, LABELS, channels=["mail"] * 80 + ["chat"] * 20)


@pytest.mark.parametrize(
    ("plan", "message"),
    [(NO_WORSE, "--against"), (floor(0.5, check_leakage=True), "--training"), (floor(0.5, drift="yes"), "--recent")],
)
def test_a_run_without_what_the_plan_asks_for_is_refused(team, gold, plan, message):
    with pytest.raises(Invalid, match=message):
        team.evaluate(gold, plan, ROWS)


def test_an_incumbent_with_a_missing_prediction_refuses_the_run_under_its_own_name(team, gold):
    with pytest.raises(Invalid, match=r"The incumbent cannot be compared.*no prediction for 1 ticket"):
        team.evaluate(gold, NO_WORSE, ROWS, against=ROWS[1:])


def test_fixed_and_broken_counts_open_their_tickets_with_both_answers(team, gold):
    team.evaluate(gold, NO_WORSE, wrong_on(1, 2, 3), against=wrong_on(3, 4))
    html, client = read(team, team.lead, "scorecard", 1), team.client(team.lead)

    assert table_rows(html, "data-change")["accuracy"].startswith("Accuracy 98.0% 97.0% −1.0 points")
    opened = {
        name: (count, re.findall(r"Ticket (\d+)", client.get(unescape(address)).text))
        for name, address, count in re.findall(r'data-figure="(fixed|broken)".*?href="([^"]+)">(\d+)', html)
    }
    assert opened == {"fixed": ("1", ["4"]), "broken": ("2", ["1", "2"])}


def test_the_threshold_applies_to_an_incumbent_that_states_a_confidence(team, gold):
    def incumbents_coverage(rows):
        scorecard = team.evaluate(gold, NO_WORSE | {"threshold": 0.5}, ROWS, against=rows).scorecard
        return {row["metric"]: row["incumbent"] for row in scorecard["questions"][0]["comparison"]["metrics"]}[
            "coverage"
        ]

    assert [incumbents_coverage(predicted(LABELS, **stated)) for stated in ({"confidence": 0.4}, {})] == [0, 1]


def test_only_an_incumbent_that_the_test_has_not_seen_uses_an_attempt(team, gold):
    def level(rows, against):
        run = team.evaluate(gold, NO_WORSE, rows, against=against)
        return run.attempt, round(1 - run.scorecard["confidence_level"], 4)

    assert level(ROWS, wrong_on(1)) == (1, 0.05)
    assert level(wrong_on(2), ROWS) == (2, 0.025)
    assert level(ROWS, wrong_on(1)) == (1, 0.05)
    assert level(ROWS, wrong_on(3)) == (1, 0.0167)
    assert level(wrong_on(4), wrong_on(3)) == (4, 0.0125)


def test_an_engineer_learns_no_label_from_an_incumbent_that_differs_on_one_ticket(team, gold):
    shown = disclosed(team.evaluate(gold, NO_WORSE, ROWS, against=wrong_on(7)), Role.ENGINEER)
    found = shown["questions"][0]["comparison"]
    assert (found["fixed"], found["broken"], found["metrics"], shown["criteria"][0]["value"]) == (None, None, [], None)
    assert "too few test tickets" in read(team, team.add("engineer", "engineer"), "scorecard", 1)


def test_an_engineer_learns_no_label_from_an_incumbent_that_answers_one_ticket(team, gold):
    plan = {"criteria": [{"metric": "answered_accuracy", "change": True, "at_least": -0.1}]}
    run = team.evaluate(gold, plan, ROWS, against=predicted(["billing"] + [""] * 99))
    shown = disclosed(run, Role.ENGINEER)
    assert run.scorecard["criteria"][0]["value"] == 0
    assert (shown["criteria"][0]["value"], shown["questions"][0]["comparison"]["metrics"]) == (None, [])


def test_an_engineer_gets_calibration_to_three_decimals(team, gold):
    rows = [row | {"confidence": 0.5 + 2 ** -row["id"]} for row in ROWS]
    run = team.evaluate(gold, {"criteria": [{"metric": "brier", "at_most": 0.5}]}, rows)
    shown = disclosed(run, Role.ENGINEER)
    assert shown["criteria"][0]["value"] == shown["questions"][0]["calibration"]["before"]["brier"] == 0.243
    assert run.scorecard["criteria"][0]["value"] == pytest.approx(0.25 - (1 - 1 / 3) / 100)


def test_a_pass_that_rests_on_leaked_tickets_is_withheld_even_when_the_file_is_then_left_out(team):
    texts = [f"Ticket {n}: " + " ".join(f"{n * k**3 % 9973:x}" for k in range(20, 40)) for n in range(1, 101)]
    team.import_tickets([{"id": n, "text": text} for n, text in enumerate(texts, 1)])
    team.settle(dict(enumerate(LABELS, 1)))
    gold, rows = team.freeze(dev_share=0), wrong_on(*range(91, 101))
    training = [{"text": text.upper()} for text in texts[:50]] + [{"text": f"{text} thx"} for text in texts[50:70]]

    run = team.evaluate(gold, floor(0.7), rows, training=training)

    assert (run.scorecard["training"]["identical"], run.scorecard["training"]["near"]) == (50, 20)
    assert [each["criteria"][0]["value"] for each in (run.scorecard, run.scorecard["leakage"])] == [0.9, 20 / 30]
    assert run.verdict == "INCONCLUSIVE"
    assert "only with the help of 70 tickets" in run.scorecard["reason"]
    assert team.evaluate(gold, floor(0.7), rows) == run
    assert "<h1>70 test tickets" in read(team, team.lead, "scorecard_tickets", 1, slice="training.text=seen")
    assert texts[0] not in str(run.training)


def test_a_subject_that_only_the_training_file_has_hides_no_leak(team, gold):
    training = [{"subject": "Chat with a visitor of the site", "text": f"Ticket {n}"} for n in range(1, 13)]
    assert team.evaluate(gold, floor(0.5), ROWS, training=training).scorecard["training"]["identical"] == 12


@pytest.mark.parametrize("row", [{"body text": "x"}, {"text": " "}, {"subject": "Chat", "utterance": "Ticket 1"}])
def test_a_training_file_without_texts_does_not_pass_for_a_check_of_leakage(team, gold, row):
    with pytest.raises(Invalid) as refusal:
        team.evaluate(gold, floor(0.5, check_leakage=True), ROWS, training=[{"channel": "mail"} | row])
    assert "the column “text” in the training file" in refusal.value.problems[0].message


def test_seen_and_unseen_groups_have_their_own_floors(team):
    gold = frozen(team, LABELS, channels=["007"] * 60 + ["new"] * 30 + [""] * 10)
    criteria = [
        {"metric": "accuracy", "slice": f"training.channel={each}", "at_least": 0.8} for each in ("seen", "unseen")
    ]
    run = team.evaluate(gold, {"criteria": criteria}, wrong_on(*range(61, 81)), training=[{"Channel": "7.0"}])
    found = [(each["numerator"], each["denominator"], each["verdict"]) for each in run.scorecard["criteria"]]
    assert found == [(60, 60, "PASS"), (10, 30, "FAIL")]


def test_groups_are_listed_with_what_they_have_for_leads_alone(team):
    rows = [
        {"id": n, "text": f"Ticket {n}", "user": "many" if n <= 6 else "few", "created": f"2025-03-0{n % 3 + 1}"}
        for n in range(1, 9)
    ]
    team.import_tickets(rows, slices=("user",))
    team.settle(dict(enumerate(labels := ["billing", "outage", "security"] * 2 + ["billing"] * 2, 1)))
    run = team.evaluate(team.freeze(dev_share=0), floor(0.1, groups={"column": "user", "labels": 2}), predicted(labels))
    assert "many 6 3 3 Yes few 2 2 1 No" in words(read(team, team.lead, "scorecard", 1).replace("</t", " </t"))
    assert disclosed(run, Role.ENGINEER)["groups"] is None


def recent(labels, channels):
    rows = enumerate(zip(labels, channels, strict=True), 1)
    return [
        {"id": f"r{n}", "text": f"Ticket {n}", "channel": c, "label": label, "confidence": 0.9}
        for n, (label, c) in rows
    ]


def test_drift_is_measured_as_its_formulas_say_and_binds_only_a_plan_that_limits_it(team, gold):
    moved = recent(["billing"] * 60 + ["outage"] * 20 + [""] * 20, ["mail"] * 50 + ["Chat"] * 50)

    shown, bound = (team.evaluate(gold, floor(0.5, **plan), ROWS, recent=moved) for plan in ({}, {"drift": {}}))

    assert {each["title"]: (each["value"], each["alert"]) for each in bound.scorecard["drift"]["checks"]} == {
        "The column channel": (pytest.approx(0.3 * math.log(0.8 / 0.5) + 0.3 * math.log(0.5 / 0.2)), True),
        "Text length": (0, False),
        "Confidence": (0, False),
        "The label mix": (0.25, True),
        "Abstention": (0.2, True),
    }
    assert (shown.verdict, bound.verdict, bound.attempt) == ("PASS", "INCONCLUSIVE", 1)
    assert "channel=mail 80.0% 50.0% PSI 0.416 0.2 Alert" in words(
        read(team, team.lead, "scorecard", 2).replace("</t", " </t")
    )
    steady = recent(LABELS, ["mail"] * 80 + ["chat"] * 20)
    assert team.evaluate(gold, floor(0.5, drift={}), ROWS, recent=steady).verdict == "PASS"
    assert (
        "limit on the PSI went up"
        in team.evaluate(gold, floor(0.5, drift={"psi": 9}), ROWS, recent=moved).scorecard["reason"]
    )


def test_a_constant_that_moves_is_drift(team, gold):
    rows = [row | {"confidence": 0.5} for row in predicted(LABELS)]
    checks = team.evaluate(gold, floor(0.5), ROWS, recent=rows).scorecard["drift"]["checks"]
    assert [each["title"] for each in checks if each["alert"]] == ["Confidence"]


def test_a_handful_of_recent_tickets_cannot_clear_a_gold_set(team, gold):
    with pytest.raises(Invalid, match="at least 50"):
        team.evaluate(gold, floor(0.5, drift={}), ROWS, recent=ROWS[:49])


def test_threads_that_reach_outside_the_split_rule_out_a_pass(team):
    rows = [
        {"id": n, "text": f"Ticket {n}", "thread": n // 2, "created": f"2025-03-01T10:0{n % 2}"} for n in range(1, 102)
    ]
    team.import_tickets(rows, slices=("thread",))
    team.settle(dict(enumerate(LABELS, 1)))
    plan = {"criteria": [{"metric": "flap_rate", "at_most": 0.9}], "stability": {"group": "thread"}}
    run = team.evaluate(team.freeze(dev_share=0), plan, ROWS)
    assert (run.scorecard["criteria"][0]["numerator"], run.verdict) == (49, "INCONCLUSIVE")
    assert "parts of 1 group" in run.scorecard["reason"]


@pytest.mark.parametrize(
    ("size", "minutes", "verdict"), [(2, 2, "PASS"), (1, 2, "INCONCLUSIVE"), (2, 1, "INCONCLUSIVE")]
)
def test_threads_of_one_ticket_or_one_time_show_no_stability(team, size, minutes, verdict):
    rows = [
        {"id": n + 1, "text": f"Ticket {n}", "thread": n // size, "created": f"2025-03-01T10:0{n % minutes}"}
        for n in range(100)
    ]
    team.import_tickets(rows, slices=("thread",))
    team.settle(dict(enumerate(LABELS, 1)))
    plan = {"criteria": [{"metric": "flap_rate", "at_most": 0.9}], "stability": {"group": "thread"}}
    assert team.evaluate(team.freeze(dev_share=0), plan, ROWS).verdict == verdict


def test_stability_needs_every_tickets_date(team, gold):
    plan = {"criteria": [{"metric": "flap_rate", "at_most": 0.9}], "stability": {"group": "channel"}}
    with pytest.raises(Invalid, match=r"date\. It is missing for 100 tickets"):
        team.evaluate(gold, plan, ROWS)


def test_gold_of_one_label_cannot_pass(team):
    run = team.evaluate(frozen(team, ["billing"] * 50), floor(0.5), predicted(["billing"] * 50))
    assert (run.scorecard["criteria"][0]["verdict"], run.verdict) == ("PASS", "INCONCLUSIVE")


def test_sanity_findings_are_shown_and_change_no_verdict(team, gold):
    assert team.evaluate(gold, floor(0.3), predicted(["billing"] * 100)).verdict == "PASS"
    shown = words(read(team, team.lead, "scorecard", 1))
    assert "The candidate did the same with every ticket." in shown
    assert "nothing is known about them: Security." in shown
    assert "Always answering Billing has an accuracy of 50.0%, which the candidate does not beat." in shown
    team.evaluate(gold, floor(0.3), ROWS)
    shown = words(read(team, team.lead, "scorecard", 2))
    assert "Never predicted: Security." in shown
    assert "most common label: +50.0 points" in shown


def test_a_plain_plan_gets_no_further_section(team, gold):
    team.evaluate(gold, floor(0.5), ROWS)
    assert re.findall("<h2>([^<]*)", read(team, team.lead, "scorecard", 1)) == [
        *("Criteria", "Baselines", "Slices", "Metrics", "Labels", "Confusion matrix", "Record")
    ]


def test_an_unsettled_change_is_told_how_many_tickets_it_needs_and_drift_is_not(team, gold):
    plan = {"criteria": [{"metric": "accuracy", "change": True, "at_least": -0.03}]}
    team.evaluate(gold, plan, ROWS, against=ROWS)
    # It reaches 1 - 0.025^(1/100) = 0.0362. Attempt 2 takes 100 * ((2.241 + 0.842) / 1.96 * 0.0362 / 0.03)^2 = 360.
    needed = re.search(r"(\d+) more test tickets would probably settle it", read(team, team.lead, "scorecard", 1))
    assert int(needed[1]) == pytest.approx(260, abs=12)

    plan["criteria"].append({"metric": "coverage", "at_least": 0.5})
    team.evaluate(gold, plan | {"drift": {}}, ROWS, against=ROWS, recent=predicted([""] * 100))
    assert "settle it" not in read(team, team.lead, "scorecard", 2)


def test_many_tickets_out_of_scope_do_not_make_a_good_candidate_look_constant(team):
    gold = frozen(team, ["out_of_scope"] * 60 + LABELS[:40])
    rows = predicted(["billing"] * 60, confidence=0.1) + ROWS[60:]
    run = team.evaluate(gold, {"threshold": 0.5, "criteria": [{"metric": "brier", "at_most": 0.2}]}, rows)
    assert (run.verdict, run.scorecard["criteria"][0]["value"]) == ("PASS", pytest.approx(0.01))


@pytest.mark.parametrize(
    ("kind", "rows", "message"),
    [
        ("recent", predicted(LABELS), "The recent file cannot be used. A threshold needs a confidence"),
        ("recent", predicted(["other"] * 100), "The recent file cannot be used. The predictions"),
        ("against", [row | {"p_other": 1} for row in ROWS], "The incumbent cannot be compared. The labels"),
    ],
)
def test_a_refusal_says_which_of_the_files_is_at_fault(team, gold, kind, rows, message):
    with pytest.raises(Invalid, match=message):
        team.evaluate(gold, floor(0.5, threshold=0.5), ROWS, **{kind: rows})


def test_a_confidence_that_was_not_compared_is_named(team, gold):
    found = team.evaluate(gold, floor(0.5), ROWS, recent=predicted(LABELS)).scorecard["drift"]
    assert found["not_compared"] == ["the column channel", "text length", "confidence"]


def risk(run):
    return round(1 - run.scorecard["confidence_level"], 4)


def test_trying_training_files_until_the_unseen_slice_passes_uses_attempts(team, gold):
    files = [{}, *({"training": [{"channel": name}]} for name in ("mail", "chat", "Mail"))]
    assert [risk(team.evaluate(gold, floor(0.5), ROWS, **each)) for each in files] == [0.05, 0.05, 0.025, 0.05]


def test_other_probabilities_behind_the_same_answers_use_an_attempt(team, gold):
    def rows(second, third):
        return [{"id": n, "p_billing": 0.6, "p_outage": second, "p_security": third} for n in range(1, 101)]

    given = [rows(0.3, 0.1), rows(0.4, 0), rows(0.3, 0.1)]
    assert [risk(team.evaluate(gold, floor(0.3), each)) for each in given] == [0.05, 0.025, 0.05]


def test_steering_the_temperature_through_dev_uses_an_attempt(team):
    gold, plan = frozen(team, LABELS, dev_share=0.3), {"criteria": [{"metric": "brier_gain", "at_least": 0.05}]}
    dev = set(gold.tickets.filter(split="dev").values_list("key", flat=True))
    steered = [row | {"confidence": 0.6} if str(row["id"]) in dev else row for row in ROWS]
    assert [risk(team.evaluate(gold, plan, each)) for each in (ROWS, steered)] == [0.05, 0.025]


def test_an_incumbent_with_other_confidences_uses_an_attempt(team, gold):
    given = [predicted(LABELS, confidence=each) for each in (0.8, 0.6)]
    assert [risk(team.evaluate(gold, NO_WORSE, ROWS, against=each)) for each in given] == [0.05, 0.025]


def test_a_leak_is_not_forgotten_by_a_changed_row_or_a_file_without_texts(team, gold):
    team.evaluate(gold, floor(0.5), ROWS, training=[{"text": "Ticket 1"}])
    with pytest.raises(Invalid, match="needs that file too"):
        team.evaluate(gold, floor(0.5), [*ROWS, ROWS[0] | {"id": 101}])
    with pytest.raises(Invalid, match="needs that file too"):
        team.evaluate(gold, floor(0.5), ROWS, training=[{"channel": "mail"}])


def test_deleting_the_column_that_drifted_clears_no_alert(team, gold):
    moved = recent(LABELS, ["chat"] * 100)
    assert team.evaluate(gold, floor(0.5, drift={}), ROWS, recent=moved).verdict == "INCONCLUSIVE"
    with pytest.raises(Invalid, match="found drift in the column channel"):
        team.evaluate(gold, floor(0.5, drift={}), ROWS, recent=ROWS)


def test_whoever_signs_is_told_that_the_incumbent_was_swapped_for_a_weaker_one(team, gold):
    worse = wrong_on(*range(1, 31))
    team.evaluate(gold, NO_WORSE, worse, against=ROWS)
    run = team.evaluate(gold, NO_WORSE, worse, against=wrong_on(*range(1, 61)))
    assert (run.verdict, draft_of(run).doubts) == (
        "PASS",
        ["Run 1 set the same answers against another incumbent: FAIL."],
    )
