import csv
import zlib

import pytest
from numpy import nan
from numpy.testing import assert_array_equal

from evaluation.predictions import Predictions, read_predictions
from evaluation.scoring.inputs import NO_LABEL
from labeling.card import Card
from workspace.errors import Invalid

QUEUE = {"key": "queue", "labels": ["billing", "outage", "None"]}
ONE = Card.from_data({"task": "Route", "questions": [QUEUE], "out_of_scope": {"aliases": ["triage"]}})
TWO = Card.from_data({"task": "Route", "questions": [QUEUE, {"key": "urgency", "labels": ["-1", "1"]}]})


def read(content, card=ONE):
    """Through storage, as a run gets them."""
    return Predictions.from_bytes(read_predictions(content.encode(), "file.csv", card).to_bytes())


def answers(content, keys="1", card=ONE):
    return read(content, card).answers_for(list(keys), card)


def problems(content, keys="1", card=ONE):
    with pytest.raises(Invalid) as refusal:
        answers(content, keys, card)
    return list(map(str, refusal.value.problems))


def test_answers_follow_the_order_of_the_tickets():
    found = answers("id,label,confidence,Latency (ms)\n1,Billing,0.9,80\n2,None,,\n3,outage,0.5,7.5", "312")
    assert_array_equal(found.labels["queue"], [1, 0, 2])
    assert_array_equal(found.confidence["queue"], [0.5, 0.9, nan])
    assert_array_equal(found.latency_ms, [7.5, 80, nan])


def test_probabilities_are_in_the_cards_order_with_out_of_scope_last():
    found = answers("id,label,p_out_of_scope,p_outage,p_billing,p_none\n1,outage,0.1,0.6,0.3,\n2,billing,,,,", "21")
    assert_array_equal(found.probabilities["queue"], [[nan] * 4, [0.3, 0.6, 0, 0.1]])


def test_a_file_cannot_claim_failed_calls_or_violations():
    found = answers("id,label,failed,violation\n1,billing,1,1")
    assert (found.failed, found.violations, found.probabilities) == (None, {}, {})


def test_what_the_file_lacks_is_absent_from_the_answers():
    found = answers("id,label\n1,billing")
    assert (found.confidence, found.latency_ms) == ({}, None)


@pytest.mark.parametrize("label", ['""', "null", '"ABSTAIN"', '"triage"', '"out_of_scope"'])
def test_abstaining_and_out_of_scope_are_one_answer(label):
    assert answers(f'{{"id": 1, "label": {label}}}').labels["queue"].tolist() == [NO_LABEL]


FAULTY = "id,label,confidence\n1,billing,1\n2,billing,1\n2,billing,1\n3,outgae,1\n4,outage,87\n5.0,outage,1"


def test_missing_repeated_unknown_and_unreadable_predictions_are_all_listed():
    assert problems(FAULTY, "12345") == [
        "Row 4: The prediction for ticket “2” is repeated from row 3.",
        "Row 5: “outgae” is not a label of “queue” (1 row). The nearest is “outage”.",
        "Row 6: In “confidence”, “87” is not between 0 and 1. If it is a percentage, write 87% or 0.87.",
        "The prediction is missing for ticket “5”. The file has “5.0”, but ids are compared as text.",
    ]


def test_faults_in_rows_for_other_tickets_are_ignored_and_counted():
    assert answers(FAULTY).labels["queue"].tolist() == [0]
    assert (read(FAULTY).rows, read(FAULTY).ignored(["1"])) == (6, 5)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,label\n2,billing\n1", "cut short"),
        ('{"id": 2, "label": "billing"}\n{"id": 1}', "has no “label”"),
        ('{"id": 2, "p_billing": 1, "p_outage": 0, "p_None": 0}\n{"id": 1}', "all empty"),
        ('{"id": 1, "label": NaN}', "“NaN” is not a label"),
    ],
)
def test_a_damaged_row_is_not_an_abstention(content, cause):
    assert cause in problems(content)[0]


@pytest.mark.parametrize("written", ["0,87", "87%", "87,0 %", "8.7e-1", " .87"])
def test_a_confidence_may_be_written_as_a_spreadsheet_does(written):
    assert answers(f"id;label;confidence\n1;billing;{written}").confidence["queue"].tolist() == [0.87]


@pytest.mark.parametrize("written", ["NaN", "inf", "-0.1", "101%", "#DIV/0!", "high"])
def test_a_confidence_that_is_no_share_is_refused(written):
    assert f"“{written}”" in problems(f"id,label,confidence\n1,billing,{written}")[0]


@pytest.mark.parametrize(
    ("first", "second"), [("1,234", "80.5"), ("1.234", "80,5"), ("1 234 ms", "80.5ms"), ("1.234,0", "80,500")]
)
def test_a_latency_is_read_by_the_decimal_mark_of_its_column(first, second):
    found = answers(f"id;label;latency_ms\n1;billing;{first}\n2;billing;{second}", "12")
    assert found.latency_ms.tolist() == [1234, 80.5]


def test_a_latency_that_could_mean_two_things_is_refused():
    assert "thousands comma" in problems("id;label;latency_ms\n1;billing;1,234\n2;billing;80")[0]
    assert "thousands point" in problems("id;label;latency_ms\n1;billing;1.234\n2;billing;80")[0]


@pytest.mark.parametrize(
    ("rows", "latencies"),
    [
        ("1;billing;0,9;1.340\n2;billing;0,8;95", [1340, 95]),
        ("1;billing;0.9;1.340\n2;billing;0.8;95", [1.34, 95]),
        ("1;billing;0.9;1,340\n2;billing;0.8;95", [1340, 95]),
        ("1;billing;1;120.125\n2;billing;1;95.500", [120.125, 95.5]),
    ],
)
def test_the_files_other_numbers_tell_a_thousands_mark_from_a_decimal_one(rows, latencies):
    assert answers(f"id;label;confidence;latency_ms\n{rows}", "12").latency_ms.tolist() == latencies


def test_with_only_probabilities_the_highest_answers():
    found = answers("id,p_outage,p_Billing,p_abstain,p_None\n1,.7,.2,.1,\n2,.5,.5,,\n3,.1,.3,.6,", "123")
    assert found.labels["queue"].tolist() == [1, 0, NO_LABEL]
    assert found.confidence["queue"].tolist() == [0.7, 0.5, 0.6]


def test_a_given_label_takes_its_own_probability_as_confidence():
    found = answers("id,label,p_billing,p_outage,p_None\n1,outage,.7,.3,0\n2,,.5,.5,0\n3,None,.5,.5,", "123")
    assert_array_equal(found.confidence["queue"], [0.3, nan, 0])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,p_billing,p_outage,p_None,p_sales\n1,.5,.5,0,0", "“p_sales” names no label"),
        ("id,label,p_0,p_1,p_2\n1,billing,.5,.5,0", "“p_0” names no label"),
        ("id,p_billing,p_outage\n1,.5,.5", "No column gives “None”"),
        ('{"id": 1, "label": "billing", "probabilities": {"sales": 1}}', "“probabilities.sales” names no label"),
    ],
)
def test_probabilities_for_other_labels_than_the_cards_are_refused(content, cause):
    assert cause in problems(content)[0]


def test_probabilities_must_sum_to_one_within_rounding():
    content = "id,p_billing,p_outage,p_None\n1,.33,.33,.33\n2,.5,.3,.1\n3,.3301,.3301,.3301"
    assert problems(content, "123") == [
        "Row 3: The probabilities sum to 0.9, not 1.",
        "Row 4: The probabilities sum to 0.9903, not 1.",
    ]


@pytest.mark.parametrize(
    "content",
    [
        "id,question,label,confidence,latency_ms\n1,queue,outage,.8,40\n1,urgency,-1,.6,90",
        "id,queue,queue_confidence,urgency,urgency_confidence,latency_ms\n1,outage,.8,-1,.6,90",
        "id,p_queue_billing,p_queue_outage,p_queue_None,p_urgency_1,p_urgency_-1,latency_ms\n1,.2,.8,0,.4,.6,90",
        '{"id": 1, "labels": {"queue": "outage", "urgency": -1}, "confidence": {"queue": 0.8, "urgency": 0.6},'
        ' "latency_ms": 90}',
    ],
)
def test_several_questions_read_alike_in_every_layout(content):
    found = answers(content, card=TWO)
    assert {key: codes.tolist() for key, codes in found.labels.items()} == {"queue": [1], "urgency": [0]}
    assert {key: each.tolist() for key, each in found.confidence.items()} == {"queue": [0.8], "urgency": [0.6]}
    assert found.latency_ms.tolist() == [90]


def test_every_question_needs_its_prediction():
    found = problems("id,question,label\n1,queue,outage\n1,urgncy,1", card=TWO)
    assert "no question “urgncy”" in found[0]
    assert found[1] == "The prediction for “urgency” is missing for ticket “1”."


def test_one_confidence_for_several_questions_is_refused():
    with pytest.raises(Invalid, match="queue_confidence"):
        read("id,queue,urgency,confidence\n1,outage,1,.5", TWO)


def test_the_digest_covers_the_predictions_and_not_how_they_were_saved():
    plain = "id,label,confidence\n1,billing,0.5\n2,outage,\n2,billing,1"
    resaved = "Confidence;ID;Label;note\r\n100%;2;Billing;x\r\n;2;outage;y\r\n0,50;1;billing;z"
    assert read(resaved).digest == read_predictions(plain.encode(), "file.csv", ONE).digest
    changed = [plain.replace(*change) for change in [("0.5", "0.6"), ("outage", ""), ("\n1,", "\n0,")]]
    assert len({read(content).digest for content in [plain, *changed]}) == 4


def test_other_columns_are_named_in_a_note_and_never_stored():
    predictions = read_predictions(b"id,label,text,note\n1,billing,secret,secret", "file.csv", ONE)
    stored = zlib.decompress(predictions.to_bytes().partition(b"\n")[2])
    assert b"billing" in stored
    assert b"secret" not in stored
    assert predictions.notes == ["These columns were not read: “text”, “note”."]


def test_bytes_of_another_version_are_refused():
    with pytest.raises(Invalid, match="another version"):
        Predictions.from_bytes(b"goldgate predictions 2\n")


@pytest.mark.parametrize("name", ["predictions-chars.csv", "probabilities-chars.csv"])
def test_a_real_models_file_gives_its_known_counts(public_data, name):
    folder = public_data / "banking77"
    card = Card.read((folder / "card.yaml").read_bytes(), "card.yaml")
    [question] = card.questions
    gold = dict(list(csv.reader((folder / "final-labels.csv").read_text().splitlines()))[1:])
    found = answers((folder / name).read_text(), gold, card)
    correct = found.labels[question.key] == [question.label_keys.index(label) for label in gold.values()]
    answered = found.confidence[question.key] >= 0.8
    assert (correct.sum(), answered.sum(), (answered & ~correct).sum()) == (2789, 2002, 17)


def test_a_long_file_of_probabilities_keeps_each_number_and_fault_with_its_row():
    lines = [f"{n};{n / 1000:.3f};{1 - n / 1000:.3f};0".replace(".", ",") for n in reversed(range(600))]
    content = "\n".join(["id;p_billing;p_outage;p_None", *lines, "x;1;lots;0", "Total;180;420;0"])

    assert answers(content, ["7", "599"]).probabilities["queue"][:, 0].tolist() == [0.007, 0.599]
    assert problems(content, "x") == ["Row 602: In “p_outage”, “lots” is not a number."]
