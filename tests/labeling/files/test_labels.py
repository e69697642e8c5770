import pytest

from labeling.card import Card
from labeling.files.label_columns import LabelChoice
from labeling.files.labels import label_table, labels_in
from workspace.errors import Invalid

QUEUE = {"key": "queue", "labels": ["billing", {"key": "howto", "name": "How-to", "aliases": ["faq"]}, "NA"]}
ONE = Card.from_data({"task": "Route", "questions": [QUEUE]})
TWO = Card.from_data({"task": "Route", "questions": [QUEUE, {"key": "urgency", "labels": ["low", "high"]}]})


def read(content, card=ONE, final=False, **choice):
    choice = LabelChoice(**choice)
    file = labels_in(label_table(content.encode(), "labels.csv", choice, card), choice, card, final, None)
    file.table.refuse_bad_rows()
    return file


def given(file):
    return [(row.key, row.rater, row.vote.labels) for row in file.rows]


def refusal(content, card=ONE, final=False, **choice):
    with pytest.raises(Invalid) as caught:
        read(content, card, final, **choice)
    return caught.value


def test_labels_match_keys_names_and_aliases_in_any_case():
    file = read("id,label\n1, BILLING \n2,how-to\n3,FAQ\n4,NA\n5,Out of scope", final=True)
    assert [row.vote.labels["queue"] for row in file.rows] == ["billing", "howto", "howto", "NA", "out_of_scope"]


@pytest.mark.parametrize(
    "content",
    [
        "id,rater,question,label\n1,Ana,queue,billing\n1,Ana,Urgency,high",
        "id,annotator,Urgency,Queue\n1,Ana,high,billing",
        '{"id": 1, "rater": "Ana", "labels": {"queue": "billing", "urgency": "high"}}',
    ],
)
def test_several_questions_read_alike_in_every_layout(content):
    assert given(read(content, TWO)) == [("1", "Ana", {"queue": "billing", "urgency": "high"})]


@pytest.mark.parametrize(
    "content",
    [
        "id,queue\n1,billing",
        "id,question,label\n1,Why was I charged?,billing",
        '{"id": 1, "labels": {"queue": "billing"}}\n{"id": 2, "labels": null}',
    ],
)
def test_one_question_has_several_layouts_too(content):
    assert given(read(content, final=True)) == [("1", "", {"queue": "billing"})]


def test_every_row_is_counted_once_as_merged_blank_or_repeated():
    rows = ["1,Ana,queue,billing", "1,Bob,queue,", "1,Ana,urgency,low", "1,Ana,queue,Billing"]
    file = read("\n".join(["id,rater,question,label", *rows]), TWO)
    assert given(file) == [("1", "Ana", {"queue": "billing", "urgency": "low"})]
    assert (file.rows[0].rows, file.blank, file.repeats) == ((2, 4), 1, 1)


def test_an_unknown_label_is_listed_once_with_its_count_and_the_nearest():
    error = refusal("id,label\n1,billing\n2,Biling\n3,Biling", final=True)
    assert list(map(str, error.problems)) == [
        "Row 3: “Biling” is not a label of “queue” (2 rows). The nearest is “billing”."
    ]
    assert error.facts == {"rejected": 2}


def test_a_word_that_is_like_no_label_has_no_nearest():
    error = refusal("id,label\n1,Shipping\n2,bill", final=True)
    assert ["nearest" in str(problem) for problem in error.problems] == [False, True]


def test_contradictions_bad_raters_and_unknown_questions_are_reported_at_once():
    rows = ["1,Ana,queue,billing", "1,Ana,queue,howto", "2,,queue,NA", f"2,{'x' * 151},queue,NA", "3,Ana,tone,x"]
    error = refusal("\n".join(["id,rater,question,label", *rows]))
    assert [problem.row for problem in error.problems] == [3, 4, 5, 6]
    assert "from row 2, “billing”" in error.problems[0].message


def test_raters_who_disagree_cannot_be_imported_as_final():
    assert refusal("id,rater,label\n1,Ana,billing\n1,Bob,howto", final=True).problems[0].row == 3


def test_a_name_in_another_case_is_not_a_second_rater():
    file = read("id,rater,label\n1,Ana,billing\n1,ana,billing\n2,ANA,howto")
    assert [(row.key, row.rater) for row in file.rows] == [("1", "Ana"), ("2", "Ana")]


def test_a_file_without_raters_is_pointed_to_final_labels():
    assert "--final" in refusal("id,label\n1,billing").message


def test_labels_as_real_raters_typed_them(public_data):
    data = (public_data / "senti4sd/labels-as-typed.csv").read_bytes()
    card = Card.read((public_data / "senti4sd/card.yaml").read_bytes(), "card.yaml")
    error = refusal(data.decode(), card)
    assert error.facts == {"rejected": 65}
    assert any("“Postive”" in str(p) and "(2 rows). The nearest is “positive”" in str(p) for p in error.problems)

    slips = {
        "negative": ["negativa", "negtive"],
        "neutral": ["netural", "neutal", "neutrla"],
        "positive": ["positiva", "postive", "poitive"],
    }
    labels = [{"key": key, "aliases": aliases} for key, aliases in slips.items()]
    file = read(data.decode(), Card.from_data({"task": "t", "questions": [{"key": "s", "labels": labels}]}))
    assert (len(file.rows), file.blank) == (3 * 4423 - 3, 3)


def test_a_word_is_mapped_in_any_case_to_a_label_or_to_none():
    file = read("id,label\n1,Biling\n2,BILING\n3,unclear", final=True, mapping={"biling": "Billing", "Unclear": ""})

    assert (given(file), file.blank) == ([("1", "", {"queue": "billing"}), ("2", "", {"queue": "billing"})], 1)
    assert file.foreign[0] == ("queue", "Biling", 2, "billing")


def test_one_word_can_mean_another_label_in_each_question():
    file = read("id,queue,urgency\n1,2,2", TWO, final=True, mapping={"queue:2": "howto", "urgency:2": "high"})

    assert given(file) == [("1", "", {"queue": "howto", "urgency": "high"})]


def test_a_mapping_to_no_label_of_the_card_is_refused():
    assert "not a label on the card" in refusal("id,label\n1,x", final=True, mapping={"x": "sales"}).message


def test_several_labels_in_a_cell_need_a_precedence():
    assert "is not a label" in refusal('{"id": 1, "label": ["billing", "howto"]}', final=True).problems[0].message


def test_one_name_cannot_stand_for_the_raters_of_a_column():
    assert "names the raters" in refusal("id,rater,label\n1,Ana,billing", rater_name="Bob").message


def test_a_pasted_no_break_space_is_a_space():
    assert given(read("id,label\n1,out\xa0of\xa0scope", final=True)) == [("1", "", {"queue": "out_of_scope"})]
