"""Other tools' exports, and labels as people typed them, through the commands."""

import json

import pytest

from labeling.models import Judgment, Result, Ticket

SENTIMENT = {"task": "Judge.", "questions": [{"key": "tone", "labels": ["positive", "negative", "neutral"]}]}


@pytest.fixture
def load(goldgate, tmp_path):
    """Imports a file, or these JSON objects, into a project that asks for the tone."""

    def run(kind, content, *options, card=SENTIMENT, status=0):
        if not (tmp_path / "card.json").exists():
            (tmp_path / "card.json").write_text(json.dumps(card))
            goldgate.run("project", "create", "p", "--card", tmp_path / "card.json")
        if isinstance(content, list):
            (tmp_path / "export.json").write_text(json.dumps(content))
            content = tmp_path / "export.json"
        return goldgate.json("import", kind, "p", content, *options, status=status)

    return run


def counts(result):
    return result["imported"], result["skipped"], result["rejected"]


def judged():
    return sorted(Judgment.objects.values_list("item__ticket__key", "rater", "labels"))


def final_labels():
    return sorted((text, *labels.values()) for text, labels in Result.objects.values_list("ticket__text", "labels"))


def annotation(person, cancelled=False, **controls):
    results = [{"from_name": name, "value": value} for name, value in controls.items()]
    return {"completed_by": person, "was_cancelled": cancelled, "result": results}


def test_a_real_label_studio_export_gives_its_ticket_and_its_annotators_label(load, public_data):
    export = public_data / "formats/label-studio.json"

    assert counts(load("tickets", export)) == counts(load("labels", export)) == (1, 0, 0)

    ticket = Ticket.objects.get()
    assert (ticket.text, ticket.columns) == (json.loads(export.read_text())[0]["data"]["text"], {})
    assert judged() == [("6141", "rater@example.com", {"tone": "positive"})]


def test_label_studio_annotations_keep_their_annotators_questions_and_marked_issues(load):
    queue = {"key": "queue", "labels": ["billing", "outage"], "precedence": ["outage", "billing"]}
    card = {"task": "Route.", "questions": [queue, {"key": "stars", "labels": ["1", "2"]}]}
    span = {"start": 0, "end": 4, "choices": ["billing"]}
    annotations = [
        annotation(3, queue={"choices": ["Billing", "Outage"]}, stars={"rating": 2}),
        annotation({"id": 4, "email": "ana@example.com"}, queue={"taxonomy": [["Faults", "Outage"]]}, stars=span),
        annotation(5, cancelled=True, queue={"choices": ["Billing"]}),
    ]
    tasks = [
        {"id": 1, "data": {"ticket_id": "Z-9", "text": "Down", "label": "billing"}, "annotations": annotations},
        {"id": 2, "data": {"ticket_id": "Z-10", "text": "Hello", "label": "billing"}, "annotations": []},
    ]
    load("tickets", tasks, card=card)

    assert counts(load("labels", tasks)) == (2, 2, 0)

    assert judged() == [
        ("Z-9", "3", {"queue": "outage", "stars": "2"}),
        ("Z-9", "ana@example.com", {"queue": "outage"}),
    ]
    assert Judgment.objects.get(rater="3").issues["queue"] == ["billing", "outage"]


def test_a_real_doccano_export_has_no_ids_and_is_matched_by_text(load, public_data):
    export = public_data / "formats/doccano.jsonl"

    assert counts(load("tickets", export)) == counts(load("labels", export, "--final", "human")) == (3, 0, 0)

    assert final_labels() == [
        ("Great price.", "positive"),
        ("Really great transaction.", "positive"),
        ("Terrible customer service.", "negative"),
    ]


def test_doccanos_file_for_each_annotator_is_imported_under_their_name(load):
    load("tickets", [{"id": "a", "text": "Thanks"}, {"id": "b", "text": "Thanks"}])

    for name in ("ana", "bob"):
        load(
            "labels", [{"data": "Thanks", "label": [label]} for label in ("positive", "neutral")], "--rater-name", name
        )

    assert [(key, rater, labels["tone"]) for key, rater, labels in judged()] == [
        ("a", "ana", "positive"),
        ("a", "bob", "positive"),
        ("b", "ana", "neutral"),
        ("b", "bob", "neutral"),
    ]


def test_an_older_doccano_export_names_its_annotators_and_numbers_its_labels(load):
    export = [{"id": 1, "text": "Fine", "annotations": [{"label": 7, "user": 1}, {"label": 8, "user": 2}]}]
    load("tickets", export)

    load("labels", export, "--map", "7=positive", "--map", "8=neutral")

    assert judged() == [("1", "1", {"tone": "positive"}), ("1", "2", {"tone": "neutral"})]


def test_another_tools_numbers_never_put_a_label_on_the_wrong_ticket(load):
    load("tickets", [{"id": 1, "text": "Awful"}, {"id": 2, "text": "Lovely"}])
    renumbered = [{"id": 1, "text": "Lovely", "label": ["positive"]}, {"id": 2, "text": "Awful", "label": ["negative"]}]

    refused = load("labels", renumbered, "--final", "human", status=2)
    assert "its text is that of ticket “2”" in refused["error"]["problems"][0]["message"]

    load("labels", renumbered, "--final", "human", "--id", "-")
    assert final_labels() == [("Awful", "negative"), ("Lovely", "positive")]


def test_the_last_choices_can_be_used_again(load):
    load("tickets", [{"Nr": 1, "Frage": "<p>Gut</p>"}], "--id", "Nr", "--text", "Frage", "--html")
    load("tickets", [{"Nr": 2, "Frage": "<p>Prima</p>"}], "--as-before")
    load(
        "labels", [{"Nr": 1, "Ton": "gut"}], "--final", "human", "--id", "Nr", "--label", "Ton", "--map", "gut=positive"
    )
    load("labels", [{"Nr": 2, "Ton": "Gut"}], "--final", "human", "--as-before")

    assert final_labels() == [("Gut", "positive"), ("Prima", "positive")]


def test_labels_as_real_raters_typed_them_can_be_left_out_or_mapped(goldgate, load, public_data, tmp_path):
    typed, problems = public_data / "senti4sd/labels-as-typed.csv", tmp_path / "problems.csv"
    load("tickets", public_data / "senti4sd/tickets.csv")

    refused = load("labels", typed, "--problems", problems, status=2)
    assert (refused["rows"], refused["good"], counts(refused)) == (13_269, 13_204, (0, 0, 65))
    assert len(problems.read_text("utf-8").splitlines()) == 1 + 65
    assert counts(load("labels", typed, "--skip-bad-rows")) == (13_201, 3, 65)

    mapping = [f"--map={word['written']}={word['nearest']}" for word in refused["unknown_labels"]]
    assert counts(load("labels", typed, *mapping)) == (65, 13_204, 0)
    assert goldgate.json("agreement", "p")["questions"]["tone"]["alpha"]["value"] == pytest.approx(0.7615, abs=0.001)
