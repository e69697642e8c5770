"""Which column of a labels file holds what."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from labeling.card import Card
from labeling.files.columns import TEXT_HEADERS, assign, named_columns
from labeling.files.questions import QUESTION_HEADER, label_headers, question_cells
from workspace.tables.table import ID_HEADERS, Table

_USUAL = {
    "id": ID_HEADERS,
    "rater": ("rater", "rater_id", "annotator", "annotator_id", "labeler", "labeller", "coder"),
    "label": ("label", "labels", "final_label", "gold_label", "cats"),
    "question": (QUESTION_HEADER,),
}


@dataclass(frozen=True)
class LabelChoice:
    """Headers as someone named them. An empty one is guessed, and NO_COLUMN says that there is none."""

    id: str = ""
    rater: str = ""
    label: str = ""
    question: str = ""
    answers: Mapping[str, str] = field(default_factory=dict)  # by question, the column that answers only it
    rater_name: str = ""  # who gave every label, when no column says
    mapping: Mapping[str, str] = field(default_factory=dict)  # see `label_words.mapped_words`

    def named(self) -> list[str]:
        return named_columns(self.id, self.rater, self.label, self.question, *self.answers.values())

    def headers(self, card: Card) -> list[str]:
        """Every header that a file read with this choice may be known by."""
        by_question = [header for question in card.questions for header in label_headers(question)]
        return [*(name for names in _USUAL.values() for name in names), *by_question, *self.named()]


def resolve_labels(choice: LabelChoice, table: Table, card: Card) -> LabelChoice:
    """The choice in the file's own spelling, with the guesses made. It has a `label` or `answers`, never both."""
    found = assign(table, vars(choice), _USUAL)
    if not choice.question and question_cells(table, card) is None:
        found["question"] = ""
    named = {card.question(key).key: header for key, header in choice.answers.items()}
    alone = len(card.questions) == 1
    answers: dict[str, str] = {}
    if not (found["label"] and (alone or found["question"])) or (named_columns(*named.values()) and not choice.label):
        answers = assign(table, named, {question.key: label_headers(question) for question in card.questions})
        found["label"] = found["question"] = ""
        if alone:  # Another tool may have called the one question something else.
            nested = [header for header in table.columns if header.startswith("labels.")]
            found["label"] = answers.popitem()[1] or (nested[0] if len(nested) == 1 else "")
    return replace(
        choice, id=found["id"], rater=found["rater"], label=found["label"], question=found["question"], answers=answers
    )


def text_column(table: Table, found: LabelChoice) -> str:
    """The tickets' text, which other tools export beside the labels."""
    headings = {header.casefold(): header for header in table.columns if header not in found.named()}
    return next((headings[name] for name in TEXT_HEADERS if name in headings), "")
