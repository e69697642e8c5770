"""What earlier imports chose, and what an import needs to know of the stored tickets."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import fields, replace
from typing import TypeVar

from labeling.card import Card, spelling
from labeling.files.columns import ColumnChoice
from labeling.files.label_columns import LabelChoice
from labeling.files.label_words import mapped_words
from workspace import sql
from workspace.errors import Invalid
from workspace.models import Job, Project
from workspace.tables.headers import heading

Choice = TypeVar("Choice", ColumnChoice, LabelChoice)

EXPIRED = "This upload is no longer kept. Upload the file again."

_KINDS = {ColumnChoice: Job.Kind.IMPORT_TICKETS, LabelChoice: Job.Kind.IMPORT_LABELS}
_REMEMBERED_IMPORTS = 20


def choice_of(job: Job, kind: type[Choice]) -> Choice:
    return kind(**{field.name: job.params[field.name] for field in fields(kind) if field.name in job.params})


def earlier_choices(project: Project, kind: type[Choice]) -> list[Choice]:
    """Of the imports that went through, the latest first."""
    done = project.jobs.filter(kind=_KINDS[kind], state=Job.State.DONE).only("project", "params").order_by("-pk")
    return [choice_of(job, kind) for job in done[:_REMEMBERED_IMPORTS]]


def fitting(choices: list[Choice], headers: Collection[str]) -> Choice | None:
    """The first choice that names columns, and only those of this file."""
    present = set(map(heading, headers))
    return next((each for each in choices if each.named() and present.issuperset(map(heading, each.named()))), None)


def remembered_labels(choice: LabelChoice | None, earlier: list[LabelChoice], card: Card) -> LabelChoice:
    """With every earlier mapping that the card allows and still needs. A rater's name never carries over."""
    mapping = {}
    for written, label in (pair for each in reversed(earlier) for pair in each.mapping.items()):
        try:
            mapped = mapped_words({written: label}, card)
        except Invalid:
            continue
        for (question, word), key in mapped.items():
            if spelling(word) not in card.spellings(card.question(question)):
                mapping[f"{question}:{word}"] = key
    choice = choice or LabelChoice()
    answers = {q.key: choice.answers[q.key] for q in card.questions if q.key in choice.answers}
    return replace(choice, answers=answers, rater_name="", mapping=mapping)


def stored_texts(project: Project) -> dict[str, list[str]]:
    """Tickets' ids by the fingerprint of their text, with and without the subject."""
    found = defaultdict(list)
    for key, whole, body in sql.raw_rows(
        project.tickets.order_by("pk").values_list("key", "fingerprint", "body_fingerprint")
    ):
        for mark in filter(None, {whole, body}):
            found[mark].append(key)
    return found
