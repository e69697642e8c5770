import pytest

from labeling.card import Card
from workspace.errors import Invalid


def card(**question):
    question = {"key": "queue", "labels": ["billing", "outage", "access"]} | question
    return Card.from_data({"task": "Route", "questions": [question]})


def test_unquoted_labels_stay_the_texts_that_were_typed():
    content = b"task: Route\nquestions:\n- key: queue\n  labels: [yes, no, 1, 010, null]"
    assert Card.read(content, "card.yaml").questions[0].label_keys == ("yes", "no", "1", "010", "null")


def test_precedence_decides_among_the_marked_issues():
    ordered = card(precedence=["outage", "access", "billing"])
    assert ordered.derive({"queue": ["billing", "access"]}) == {"queue": "access"}
    assert ordered.derive({"queue": ["out_of_scope"]}) == {"queue": "out_of_scope"}


@pytest.mark.parametrize(
    ("issues", "cause"),
    [
        ({}, "Mark at least one"),
        ({"queue": ["refund"]}, "not a label"),
        ({"queue": ["billing", "outage"]}, "no precedence"),
        ({"queue": ["billing", "out_of_scope"]}, "takes no other label"),
        ({"queue": ["billing"], "tone": ["calm"]}, "no question “tone”"),
    ],
)
def test_issues_that_give_no_label_are_refused(issues, cause):
    with pytest.raises(Invalid, match=cause):
        card().derive(issues)


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ({"labels": ["billing"]}, "between 2 and"),
        ({"labels": ["billing", "Billing"]}, "two meanings"),
        ({"labels": ["billing", {"key": "outage", "aliases": ["billing"]}]}, "two meanings"),
        ({"labels": ["billing", "abstain"]}, "two meanings"),
        ({"precedence": ["billing", "outage"]}, "leaves out “access”"),
        ({"precedence": ["billing", "outage", "access", "billing"]}, "twice"),
        ({"tiebreaks": [{"between": ["billing", "refund"], "rule": "Ask."}]}, "“refund” is not the key"),
    ],
)
def test_an_ambiguous_or_incomplete_question_is_refused(question, cause):
    with pytest.raises(Invalid) as refusal:
        card(**question)
    assert cause in refusal.value.problems[0].message
