import pytest
from numpy import nan
from numpy.testing import assert_array_equal

from evaluation.endpoints.chat_kind import ChatKind
from evaluation.endpoints.json_kind import JsonKind
from evaluation.endpoints.kinds import KINDS
from evaluation.endpoints.outcomes import Answer, CallFailed, Message, Outcome
from evaluation.endpoints.predictions import as_predictions
from evaluation.predictions import Predictions
from labeling.card import Card

QUEUE = {
    "key": "queue",
    "precedence": ["outage", "billing"],
    "labels": [
        {"key": "billing", "name": "Money matters", "definition": "About a charge.", "examples": ["A dev ticket"]},
        "outage",
    ],
    "tiebreaks": [{"between": ["billing", "outage"], "rule": "A broken checkout is an outage."}],
}
EXCEPTIONS = {"out_of_scope": {"reasons": ["Spam"]}, "abstention": {"aliases": ["unsure"], "behavior": "It waits."}}
ONE = Card.from_data({"task": "Route it.", "questions": [QUEUE], **EXCEPTIONS})
TWO = Card.from_data({"task": "Route it.", "questions": [QUEUE, {"key": "urgency", "labels": ["-1", "1"]}]})


def chat(content, card=ONE, **choice):
    answers = ChatKind(card, "m", {}).read({"choices": [{"message": {"content": content}, **choice}]})
    return [answer.label for answer in answers.values()]


def test_the_prompt_holds_the_cards_rules_and_none_of_its_examples():
    request = ChatKind(ONE, "m", {"temperature": 0, "model": "other"}).request(Message("Hi", "Help"))
    system, user = request.pop("messages")
    for rule in ["Route it.", "About a charge.", "outage, billing", "A broken checkout", "Spam", "unsure", "It waits."]:
        assert rule in system["content"]
    assert "A dev ticket" not in system["content"]
    assert user["content"].startswith("<ticket>\nSubject: Hi\nHelp\n</ticket>")
    assert user["content"].endswith('{"queue":"..."}')
    assert request == {"model": "m", "stream": False, "temperature": 0}


@pytest.mark.parametrize(
    "content",
    [
        '{"queue": "billing"}',
        'Sure!\n```json\n{\n  "Queue": "Billing"\n}\n```',
        '{"label": "money matters", "why": "not an outage"}',
        '<think>{"queue": "outage"}? No.</think>\nbilling',
        " **Billing**. ",
        "- **Queue:** billing\nThe customer was charged twice.",
    ],
)
def test_a_label_is_found_however_it_is_wrapped(content):
    assert chat(content) == ["billing"]


@pytest.mark.parametrize(
    "content",
    [
        "This is not billing.",
        "billing or outage",
        '{"queue": "refunds"}',
        '{"queue": ["billing", "outage"]}',
        '{"queue": "billing", "queue": "outage"}',
        '{"queue": "billing"}\nOn second thought:\nqueue: outage',
        '<think>{"queue": "billing"}',
        '{"queue": ""}',
        '{"queue": "..."}',
        "",
        None,
    ],
)
def test_anything_but_exactly_one_label_is_a_violation(content):
    assert chat(content) == [None]


def test_a_label_that_was_cut_off_is_not_trusted():
    assert chat("billing", finish_reason="length") == [None]
    assert chat('{"queue": "billing"} because', finish_reason="length") == ["billing"]


@pytest.mark.parametrize("content", ["unsure", "Out of scope", '{"queue": null}'])
def test_a_model_may_abstain(content):
    assert chat(content) == ["out_of_scope"]


def test_each_question_is_read_on_its_own():
    assert chat('{"urgency": -1, "queue": "outage"}', TWO) == ["outage", "-1"]
    assert chat("queue: outage\nurgency: soon", TWO) == ["outage", None]
    assert chat("outage", TWO) == [None, None]


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ({"label": "Money matters", "confidence": 0.9, "trace": "x"}, Answer("billing", 0.9)),
        ({"queue": "outage"}, Answer("outage")),
        ({"label": None}, Answer("out_of_scope")),
        ({"label": "refunds", "confidence": 1}, Answer(None)),
        (
            {"probabilities": {"billing": 0.25, "Outage": 0.75}},
            Answer("outage", 0.75, {"billing": 0.25, "outage": 0.75}),
        ),
    ],
)
def test_a_json_reply_is_read_like_a_row_of_predictions(reply, answer):
    assert JsonKind(ONE, "", {}).read(reply) == {"queue": answer}


@pytest.mark.parametrize(
    ("kind", "card", "reply"),
    [
        ("json", ONE, {"error": "busy"}),
        ("json", ONE, {"label": "billing", "confidence": 90}),
        ("json", ONE, {"probabilities": {"billing": 0.5}}),
        ("json", ONE, {"probabilities": {"billing": 0.5, "refunds": 0.5}}),
        ("json", TWO, {"queue": "billing"}),
        ("chat", ONE, {"choices": []}),
        ("chat", ONE, {"choices": [{"message": "billing"}]}),
    ],
)
def test_a_reply_of_the_wrong_shape_is_a_failed_call(kind, card, reply):
    with pytest.raises(CallFailed):
        KINDS[kind](card, "m", {}).read(reply)


@pytest.mark.parametrize("card", [ONE, TWO])
@pytest.mark.parametrize("kind", KINDS.values())
def test_the_reply_that_the_page_shows_is_understood(kind, card):
    speaking = kind(card, "m", {})
    assert speaking.read(speaking.example_reply())["queue"].label == "billing"


def test_failures_violations_and_facts_survive_storage_and_enter_the_digest():
    outcomes = {
        "answered": Outcome(10, 0, {"queue": Answer("outage", 0.75, {"billing": 0.25, "outage": 0.75})}),
        "abstained": Outcome(20, 0, {"queue": Answer("out_of_scope")}),
        "violated": Outcome(30, 1, {"queue": Answer(None)}),
        "failed": Outcome(40, 2, {}, "answered HTTP 500"),
    }
    made = as_predictions(outcomes, ONE, {"concurrency": 4})
    stored = Predictions.from_bytes(made.to_bytes())
    answers = stored.answers_for(list(outcomes), ONE)

    assert_array_equal(answers.labels["queue"], [1, -1, -1, -1])
    assert_array_equal(answers.violations["queue"], [False, False, True, False])
    assert_array_equal(answers.failed, [False, False, False, True])
    assert_array_equal(answers.latency_ms, [10, 20, 30, 40])
    assert_array_equal(answers.probabilities["queue"][:2], [[0.25, 0.75, 0], [nan] * 3])
    assert stored.facts == {"concurrency": 4, "calls": 4, "retries": 3, "failures": {"answered HTTP 500": 1}}
    assert stored.digest == made.digest != as_predictions(outcomes, ONE, {"concurrency": 5}).digest
