"""Which columns of a predictions file answer a question."""

from dataclasses import dataclass

from evaluation.predictions.entries import CONFIDENCE, LATENCY, PROBABILITY
from labeling.card import OUT_OF_SCOPE, Card, Question, spelling
from labeling.files.questions import QUESTION_HEADER, label_headers
from workspace.errors import Invalid
from workspace.tables.faults import quoted
from workspace.tables.table import ID_HEADERS, Table

PROBABILITY_STARTS = (PROBABILITY, "probabilities.")

_LABEL_HEADERS = ("label", "prediction", "predicted_label", "predicted")


@dataclass(frozen=True)
class Layout:
    label: str | None
    numbers: dict[str, str]  # the header for each name in `Entries.numbers`


def expected_headers(card: Card) -> list[str]:
    by_question = [header for question in card.questions for header in label_headers(question)]
    return [*ID_HEADERS, *_LABEL_HEADERS, QUESTION_HEADER, CONFIDENCE, LATENCY, *by_question]


def meanings(card: Card, question: Question) -> dict[str, str]:
    """Every `spelling` of an answer, with its label's key. To abstain is to answer out of scope."""
    abstaining = ["", *map(spelling, card.abstention.aliases)]
    return card.spellings(question) | dict.fromkeys(abstaining, OUT_OF_SCOPE)


def find_layout(table: Table, card: Card, question: Question, alone: bool) -> Layout:
    """When a row answers this question `alone`, its headers need not name the question."""
    key = question.key
    label = table.find([*(_LABEL_HEADERS if alone else ()), *label_headers(question)])
    numbers = _probabilities(table, card, question, alone)
    if label is None and not numbers:
        if alone:
            raise table.lacks("“label” column and no p_<label> columns")
        raise table.lacks(
            f"column for the question {quoted(key)}",
            "Name a column after each question, or give a “question” column with their keys.",
        )
    if confidence := table.find([f"{key}_{CONFIDENCE}", f"{CONFIDENCE}_{key}"]):
        numbers[CONFIDENCE] = confidence
    elif confidence := table.find([CONFIDENCE]):
        if not alone:
            name = quoted(f"{key}_{CONFIDENCE}")
            raise Invalid(f"With several questions, each has its own confidence. Name the column {name}.")
        numbers[CONFIDENCE] = confidence
    if latency := table.find([LATENCY]):
        numbers[LATENCY] = latency
    return Layout(label, numbers)


def _probabilities(table: Table, card: Card, question: Question, alone: bool) -> dict[str, str]:
    key = spelling(question.key)
    prefixes = [f"p_{key}_", f"probabilities.{key}.", *(("p_", "p ", "probabilities.") if alone else ())]
    known = meanings(card, question)
    found: dict[str, str] = {}
    for header in table.headers:
        name = spelling(header)
        written = [name[len(prefix) :] for prefix in prefixes if name.startswith(prefix)]
        if label := next((known[word] for word in reversed(written) if word and word in known), None):
            earlier = found.setdefault(PROBABILITY + label, header)
            if earlier != header:
                raise Invalid(f"{quoted(earlier)} and {quoted(header)} give the same label's probability.")
    return found
