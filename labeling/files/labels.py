"""The labels file: raters' labels, or final ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from labeling.card import Card, spelling
from labeling.files.label_cells import votes_in
from labeling.files.label_columns import LabelChoice, resolve_labels, text_column
from labeling.files.label_tickets import StoredTexts, check_texts, ids_by_text
from labeling.files.label_words import UnknownLabel
from labeling.files.other_tools import as_label_rows
from labeling.settling import Vote
from workspace.errors import Invalid
from workspace.tables.faults import quoted
from workspace.tables.read import Progress, read_table
from workspace.tables.table import Table
from workspace.text import typed_text

MAX_RATER_CHARACTERS = 150


class LabelRow(NamedTuple):
    rows: tuple[int, ...]  # several when each question has a row of its own
    key: str
    rater: str
    vote: Vote  # without the questions left empty; rows that say the same share it


@dataclass(frozen=True)
class LabelFile:
    """Every row of the file is counted once: in some label row's `rows`, in `blank`, in `repeats` or as a fault."""

    table: Table
    keys: list[str]
    rows: list[LabelRow]
    blank: int
    repeats: int
    foreign: list[UnknownLabel]


def label_table(
    data: bytes, filename: str, choice: LabelChoice, card: Card, *, cut: bool = False, progress: Progress | None = None
) -> Table:
    return read_table(data, filename, choice.headers(card), cut=cut, reshape=as_label_rows, progress=progress)


def labels_in(table: Table, choice: LabelChoice, card: Card, final: bool, stored: StoredTexts | None) -> LabelFile:
    """Bad rows are left out, and added to the table's faults. Without `stored`, a text stands for its ticket's id."""
    found = resolve_labels(choice, table, card)
    texts = text_column(table, found)
    keys = table.ids(found.id) if found.id else None
    if keys is None and not texts:
        raise table.lacks("“id” column", "Choose the one that holds the ticket's id (--id).")
    votes, foreign = votes_in(table, found, card)
    raters = [""] * len(votes) if final else _raters(table, found, votes)
    if keys is None:
        asked = table.trimmed(found.question) if found.question else raters
        keys = ids_by_text(table, texts, zip(raters, asked, strict=True), stored) if stored else table.trimmed(texts)
        table.notes.append("With no id column, tickets are found by their text.")
    elif texts and stored:
        check_texts(table, texts, keys, stored)
    return LabelFile(table, keys, *_merged(table, keys, raters, votes), foreign)


def joined(earlier: Vote, later: Vote) -> Vote:
    return Vote(later.issues | earlier.issues, later.labels | earlier.labels)


def _merged(table: Table, keys: list[str], raters: list[str], votes: list[Vote]) -> tuple[list[LabelRow], int, int]:
    """One label row for each ticket and rater, and the numbers of blank and of repeated rows."""
    merged: dict[tuple[str, str], LabelRow] = {}
    contradicted = set()
    blank = repeats = 0
    for row, key, rater, vote in zip(table.rows, keys, raters, votes, strict=True):
        if row in table.faults.rows:
            continue
        if not vote.labels:
            blank += 1
        elif (earlier := merged.get((key, rater))) is None:
            merged[key, rater] = LabelRow((row,), key, rater, vote)
        elif vote.labels.items() <= earlier.vote.labels.items():
            repeats += 1
        elif contradiction := _contradiction(earlier, vote):
            # Nothing says which is right, so neither counts as a good row.
            table.faults.add_shared([row, *earlier.rows], contradiction)
            contradicted.add((key, rater))
        else:
            merged[key, rater] = LabelRow((*earlier.rows, row), key, rater, joined(earlier.vote, vote))
    for pair in contradicted:
        if later := [row for row in merged.pop(pair).rows if row not in table.faults.rows]:
            table.faults.add_shared(later, f"Other rows about ticket {quoted(pair[0])} contradict each other.")
    return list(merged.values()), blank, repeats


def _contradiction(earlier: LabelRow, vote: Vote) -> str | None:
    for question, label in vote.labels.items():
        if (before := earlier.vote.labels.get(question, label)) != label:
            by = f" by {quoted(earlier.rater)}" if earlier.rater else ""
            return (
                f"Ticket {quoted(earlier.key)} is labeled both {quoted(label)} and, "
                f"from row {earlier.rows[0]}, {quoted(before)}{by}."
            )
    return None


def _raters(table: Table, found: LabelChoice, votes: Sequence[Vote]) -> list[str]:
    if name := typed_text(found.rater_name, "a rater's name", MAX_RATER_CHARACTERS):
        if found.rater:  # One name over several people's labels would hide that they differ.
            raise Invalid(f"The column {quoted(found.rater)} names the raters, so give no name besides.")
        return [name] * len(votes)
    if not found.rater:
        raise table.lacks(
            "“rater” column",
            "With one label a ticket, import it as final labels (--final), or name its one rater (--rater-name).",
        )
    written = table.trimmed(found.rater)
    for row, rater, vote in zip(table.rows, written, votes, strict=True):
        if not rater and vote.labels:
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
