"""The labels file: raters' labels, or final ones."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from labeling.card import Card, Question, spelling
from labeling.files.questions import QUESTION_HEADER, label_headers, question_cells, unknown_labels, unknown_question
from workspace.errors import Invalid
from workspace.tables.faults import quoted
from workspace.tables.read import read_table
from workspace.tables.table import ID_HEADERS, Table
from workspace.text import counted

MAX_RATER_CHARACTERS = 150

_RATER_HEADERS = ("rater", "rater_id", "annotator", "annotator_id", "labeler", "labeller", "coder")
_LABEL_HEADERS = ("label", "labels", "final_label", "gold_label")


class LabelRow(NamedTuple):
    row: int
    key: str
    rater: str
    labels: dict[str, str]  # by question; one that was left empty is absent
    rows: int = 1


@dataclass(frozen=True)
class LabelFile:
    """Every row of the file is counted once: in some label row's `rows`, in `blank` or in `repeats`."""

    rows: list[LabelRow]
    blank: int
    repeats: int
    notes: list[str]


def read_labels(data: bytes, filename: str, card: Card, final: bool) -> LabelFile:
    by_question = [header for question in card.questions for header in label_headers(question)]
    headers = [*ID_HEADERS, *_RATER_HEADERS, *_LABEL_HEADERS, QUESTION_HEADER, *by_question]
    table = read_table(data, filename, headers)
    keys = table.ids()
    labels = _labels(table, card)
    raters = [""] * len(keys) if final else _raters(table, labels)

    merged: dict[tuple[str, str], LabelRow] = {}
    blank = repeats = 0
    for row, key, rater, given in zip(table.rows, keys, raters, labels, strict=True):
        if row in table.faults.rows:
            continue
        if not given:
            blank += 1
        elif (earlier := merged.get((key, rater))) is None:
            merged[key, rater] = LabelRow(row, key, rater, given)
        elif given.items() <= earlier.labels.items():
            repeats += 1
        elif contradiction := _contradiction(earlier, given):
            table.faults.add(row, contradiction)
        else:
            merged[key, rater] = earlier._replace(labels=earlier.labels | given, rows=earlier.rows + 1)
    table.refuse_bad_rows()
    if not merged:
        raise Invalid(f"{filename} holds no labels: every label is empty.")
    if blank:
        table.notes.append(f"Skipped {counted(blank, 'row')} with an empty label.")
    return LabelFile(list(merged.values()), blank, repeats, table.notes)


def _contradiction(earlier: LabelRow, given: dict[str, str]) -> str | None:
    for question, label in given.items():
        if (before := earlier.labels.get(question, label)) != label:
            by = f" by {quoted(earlier.rater)}" if earlier.rater else ""
            return (
                f"Ticket {quoted(earlier.key)} is labeled {quoted(label)}{by} here, "
                f"and {quoted(before)} from row {earlier.row}."
            )
    return None


def _raters(table: Table, labels: Sequence[dict[str, str]]) -> list[str]:
    header = table.find(_RATER_HEADERS)
    if header is None:
        raise table.lacks("“rater” column", "With one label a ticket, import it as final labels (--final).")
    written = table.trimmed(header)
    for row, rater, given in zip(table.rows, written, labels, strict=True):
        if given and not rater:
            table.faults.add(row, "The rater is empty.")
        elif len(rater) > MAX_RATER_CHARACTERS:
            table.faults.add(row, f"The rater's name is longer than {MAX_RATER_CHARACTERS} characters.")
    # Counted as two people, Ana and ana would agree with each other.
    first: dict[str, str] = {}
    names = {name: first.setdefault(spelling(name), name) for name in dict.fromkeys(written)}
    if respelled := [name for name in names if names[name] != name]:
        example = f"{quoted(respelled[0])} and {quoted(names[respelled[0]])}"
        table.notes.append(f"Names that differ only in case, such as {example}, count as one rater.")
    return [names[name] for name in written]


def _labels(table: Table, card: Card) -> list[dict[str, str]]:
    """The labels that each row gives, by question."""
    labels: list[dict[str, str]] = [{} for _ in table.rows]
    for question, cells in _cells_by_question(table, card):
        known = card.spellings(question)
        meanings = {cell: known.get(spelling(cell)) for cell in set(cells)}
        unknown = defaultdict(list)
        for row, given, cell in zip(table.rows, labels, cells, strict=True):
            if label := meanings[cell]:
                given[question.key] = label
            elif cell:
                unknown[cell].append(row)
        for rows, message in unknown_labels(unknown, question, card):
            table.faults.add_shared(rows, message)
    return labels


def _cells_by_question(table: Table, card: Card) -> list[tuple[Question, list[str]]]:
    header = table.find(_LABEL_HEADERS)
    asked = question_cells(table, card)
    if header and asked:
        questions = {spelling(question.key): question for question in card.questions}
        answers = list(zip(asked, table.trimmed(header), strict=True))
        unknown = defaultdict(list)
        for row, (written, cell) in zip(table.rows, answers, strict=True):
            if cell and written not in questions:
                unknown[written].append(row)
        for written, rows in unknown.items():
            table.faults.add_shared(rows, unknown_question(written, rows, card))
        return [
            (question, [cell if written == key else "" for written, cell in answers])
            for key, question in questions.items()
        ]
    if header and len(card.questions) == 1:
        return [(card.questions[0], table.trimmed(header))]
    found = [(question, table.find(label_headers(question))) for question in card.questions]
    if not any(header for _, header in found):
        if len(card.questions) == 1:
            raise table.lacks("“label” column")
        raise table.lacks(
            "column for any question",
            "Name a column after each, or give a “label” column and a “question” column with their keys.",
        )
    table.notes += [f"No column answers {quoted(question.key)}." for question, header in found if not header]
    return [(question, table.trimmed(header)) for question, header in found if header]
