"""What each row of a labels file answers."""

from collections import defaultdict

from labeling.card import Card, Question, spelling
from labeling.files.label_columns import LabelChoice
from labeling.files.label_words import UnknownLabel, Vocabulary, mapped_words
from labeling.files.questions import unknown_labels, unknown_question
from labeling.settling import Vote
from workspace.tables.faults import quoted
from workspace.tables.table import Table
from workspace.text import counted


def votes_in(table: Table, found: LabelChoice, card: Card) -> tuple[list[Vote], list[UnknownLabel]]:
    """Each row's vote, and the words that are not the card's. A row with an unknown label becomes a fault."""
    mapped = mapped_words(found.mapping, card)
    columns = _cells_by_question(table, found, card)
    meanings, foreign = [], []
    for question, cells in columns:
        words = Vocabulary(card, question, mapped)
        issues = {cell: words.issues(cell) for cell in set(cells)}
        meanings.append((question, issues))
        foreign += words.foreign(cells)
        unknown = defaultdict(list)
        if None in issues.values():
            for row, cell in zip(table.rows, cells, strict=True):
                if issues[cell] is None:
                    unknown[cell].append(row)
        for rows, message in unknown_labels(unknown, question, card):
            table.faults.add_shared(rows, message)
    if count := sum(word.rows for word in foreign if (word.question, spelling(word.written)) in mapped):
        table.notes.append(f"{counted(count, 'label')} read as mapped.")

    def vote(cells: tuple[str, ...]) -> Vote:
        marked = [(q, marks) for (q, issues), cell in zip(meanings, cells, strict=True) if (marks := issues[cell])]
        return Vote({q.key: marks for q, marks in marked}, {q.key: q.derive(marks) for q, marks in marked})

    answers = list(zip(*(cells for _, cells in columns), strict=True))
    votes = {cells: vote(cells) for cells in set(answers)}
    return list(map(votes.__getitem__, answers)), foreign


def _cells_by_question(table: Table, found: LabelChoice, card: Card) -> list[tuple[Question, list[str]]]:
    if found.label and found.question:
        questions = {spelling(question.key): question for question in card.questions}
        answers = list(zip(map(spelling, table.columns[found.question]), table.trimmed(found.label), strict=True))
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
    if found.label:
        return [(card.questions[0], table.trimmed(found.label))]
    if len(card.questions) == 1:
        raise table.lacks("“label” column", "Choose the one that holds the labels (--label).")
    if not any(found.answers.values()):
        raise table.lacks(
            "column for any question",
            "Choose a column for each (--answer), or give a “label” column and a “question” column with their keys.",
        )
    table.notes += [f"No column answers {quoted(key)}." for key, header in found.answers.items() if not header]
    return [(card.question(key), table.trimmed(header)) for key, header in found.answers.items() if header]
