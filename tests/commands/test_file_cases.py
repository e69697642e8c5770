"""Files that trip up labeling tools, from the command to the database and out again."""

import csv
import io
import json
from datetime import UTC, datetime

import openpyxl
import pytest

from labeling.models import Ticket

CARD = "task: Answer.\nquestions:\n  - key: answer\n    labels: [yes, no, 1, 010, NA, None, null, nan, positive]\n"


class Project:
    def __init__(self, goldgate, folder):
        self.goldgate, self.folder = goldgate, folder
        goldgate.run("project", "create", "p", "--card", self.file(CARD, "card.yaml"))

    def file(self, content, name="file"):
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return self.folder / name

    def load(self, kind, content, *options, status=0):
        return self.goldgate.json("import", kind, "p", self.file(content), *options, status=status)

    def freeze(self):
        labels = [{"id": key, "label": "yes"} for key in Ticket.objects.values_list("key", flat=True)]
        self.load("labels", json.dumps(labels), "--final", "human")
        self.goldgate.run("freeze", "p", "v1", "--dev-share", 0)

    def export(self):
        """The test split's texts as JSONL has them, and the bytes of its CSV."""
        self.freeze()
        self.goldgate.run("export", "p", "v1", self.folder / "out")
        lines = (self.folder / "out/test.jsonl").read_bytes().splitlines()
        return [json.loads(line)["text"] for line in lines], (self.folder / "out/test.csv").read_bytes()

    def evaluate(self, predictions, status):
        plan = self.file("threshold: 0.87\ncriteria: [{metric: coverage, at_least: 0.5}]", "plan.yaml")
        files = ["--plan", plan, "--predictions", self.file(predictions)]
        return self.goldgate.json("evaluate", "p", "v1", *files, status=status)


@pytest.fixture
def project(goldgate, tmp_path):
    return Project(goldgate, tmp_path)


def stored():
    return dict(Ticket.objects.values_list("key", "text"))


def causes(refusal):
    return [(problem["row"], problem["message"]) for problem in refusal["error"]["problems"]]


@pytest.mark.parametrize(
    ("content", "tickets"),
    [
        ("id,text\n1,Não consigo pagar".encode("cp1252"), {"1": "Não consigo pagar"}),
        ("id\ttext\r\n1\tNão consigo pagar".encode("utf-16"), {"1": "Não consigo pagar"}),
        ("id,text\n1,Não consigo pagar".encode("utf-8-sig"), {"1": "Não consigo pagar"}),
        ("id;text\n1;Hi, I paid, twice", {"1": "Hi, I paid, twice"}),
        ('id,text\n1,"first\n\nsecond ""quoted"""', {"1": 'first\n\nsecond "quoted"'}),
        ("March export\n\n ID ,Text\n\n1,Help\n,\n", {"1": "Help"}),
        ("id,text\n1," + "x" * 200_000, {"1": "x" * 200_000}),
        ("id,text\n007,a\n7,b\n9007199254740993,c", {"007": "a", "7": "b", "9007199254740993": "c"}),
        ("id,text\n1,NA\n2,None\n3,null\n4,nan", {"1": "NA", "2": "None", "3": "null", "4": "nan"}),
    ],
    ids=["cp1252", "utf-16", "bom", "semicolons", "lines", "title", "long", "ids", "na"],
)
def test_a_file_gives_the_tickets_that_a_person_sees_in_it(project, content, tickets):
    project.load("tickets", content)

    assert stored() == tickets


def test_a_column_of_sentences_gives_a_ticket_a_line_and_nothing_the_second_time(project):
    content = "text\nHi, I paid twice\nThanks; bye\n"

    assert [project.load("tickets", content)["imported"] for _ in range(2)] == [2, 0]
    assert sorted(stored().values()) == ["Hi, I paid twice", "Thanks; bye"]


def test_a_quote_that_is_never_closed_is_refused_at_its_row(project):
    refusal = project.load("tickets", 'id,text\n1,a\n2,"open\n3,c', status=2)

    assert (causes(refusal), stored()) == ([(3, "A quote opens in this row and is never closed.")], {})


def test_nul_and_half_an_emoji_are_replaced_and_reported_and_export_works(project):
    result = project.load("tickets", r'{"id": 1, "text": "a\u0000b \ud83d"}')

    assert "Replaced 2 characters" in result["notes"][0]
    assert project.export()[0] == ["a\ufffdb \ufffd"]


def test_a_workbooks_id_matches_the_predictions_whose_confidence_a_spreadsheet_wrote(project):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [("id", "text"), (42, "a"), (43, "b"), (44, "c")]:
        book.active.append(row)
    book.save(saved)
    project.load("tickets", saved.getvalue())
    project.freeze()

    refusal = project.evaluate("id,label,confidence\n42,yes,87\n43,yes,1\n44,yes,1", status=2)
    result = project.evaluate("id;label;confidence\n42;yes;0,87\n43;yes;87%\n44;yes;0,86", status=3)

    assert "If it is a percentage, write 87% or 0.87" in causes(refusal)[0][1]
    assert (result["slices"][0]["answered"], result["slices"][0]["abstained"]) == (2, 1)


def test_labels_that_yaml_or_a_data_frame_would_convert_are_texts_and_only_an_empty_cell_is_missing(project):
    labels = ["yes", "no", "1", "010", "NA", "None", "null", "nan", ""]
    rows = "id,text,label\n" + "".join(f"{n},Ticket {n},{label}\n" for n, label in enumerate(labels))
    project.load("tickets", rows)

    project.load("labels", rows, "--final", "human")

    results = Ticket.objects.order_by("key").values_list("result__labels", flat=True)
    assert list(results) == [*({"answer": label} for label in labels[:-1]), None]


def test_the_same_file_is_already_present_and_another_text_is_a_conflict(project):
    project.load("tickets", "id,text\n1,a\n2,b\n3,c")

    assert project.load("tickets", "id,text\n1,a\n2,b\n3,c")["notes"] == ["3 already present."]
    assert project.load("tickets", "id,text\n1,changed", status=2)["error"]["code"] == "conflict"
    assert stored()["1"] == "a"


def test_jiras_repeated_headers_and_its_date_are_read(project):
    project.load("tickets", "Summary,Issue key,Labels,Labels,Created,Description\nCrash,A-1,ui,p1,30/Sep/21 17:20,Boom")

    ticket = Ticket.objects.get(key="A-1")
    assert sorted(ticket.columns.values()) == ["p1", "ui"]
    assert ticket.created == datetime(2021, 9, 30, 17, 20, tzinfo=UTC)


@pytest.mark.parametrize("others", ["", "2,b,soon", "2,b,13/01/2024\n3,c,01/13/2024"])
def test_a_date_that_fits_both_orders_is_never_guessed(project, others):
    refusal = project.load("tickets", f"id,text,date\n1,a,02/03/2024\n{others}", "--skip-bad-rows", status=2)

    assert (refusal["ask"], stored()) == ("date_order", {})


def test_a_misspelled_label_is_listed_with_its_count_and_the_nearest_and_can_be_mapped(project):
    rows = "id,text,label\n1,a,Positive\n2,b,POSITIVE\n3,c,Postive"
    project.load("tickets", rows)

    assert causes(project.load("labels", rows, "--final", "human", status=2)) == [
        (4, "“Postive” is not a label of “answer” (1 row). The nearest is “positive”.")
    ]
    project.load("labels", rows, "--final", "human", "--map", "Postive=positive")
    assert list(Ticket.objects.values_list("result__labels", flat=True)) == [{"answer": "positive"}] * 3


def test_markup_formulas_and_other_scripts_are_exact_in_jsonl_and_inert_and_readable_in_a_spreadsheet(project):
    project.load("tickets", "id,text\n1,<div id=app>\n2,=1+1\n3,无法登录 🙂")

    texts, saved = project.export()

    assert sorted(texts) == ["<div id=app>", "=1+1", "无法登录 🙂"]
    assert saved.startswith(b"\xef\xbb\xbf")
    cells = {row["text"] for row in csv.DictReader(io.StringIO(saved.decode("utf-8-sig")))}
    assert cells == {"<div id=app>", "'=1+1", "无法登录 🙂"}
