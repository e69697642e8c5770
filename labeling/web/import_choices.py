"""The controls of an import's preview, and the choice that they send back. Their options depend on the file."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from django.http import QueryDict

from labeling.card import Card, spelling
from labeling.files.columns import NO_COLUMN, ColumnChoice
from labeling.files.label_columns import LabelChoice
from labeling.files.label_words import UnknownLabel, mapped_words
from labeling.files.preview import Preview

_TICKET_ROLES = {"id": "Id", "subject": "Subject", "text": "Text", "date": "Date"}
_LABEL_ROLES = {"id": "Ticket id", "rater": "Rater", "label": "Label", "question": "Question"}
_ANSWER, _WORD, _LABEL = "answer:", "word:", "label:"
# Each has a list of all the question's labels, of which there may be hundreds.
_MOST_OPTIONS = 3000


class Select(NamedTuple):
    name: str
    title: str
    options: list[tuple[str, str]]
    chosen: str


def ticket_choice(sent: QueryDict) -> ColumnChoice:
    roles = {role: sent.get(role, "") for role in _TICKET_ROLES}
    return ColumnChoice(
        **roles,
        slices=[name for name in sent.getlist("slices") if name not in roles.values()],
        date_order=sent.get("date_order", ""),
        html="html" in sent,
    )


def label_choice(sent: QueryDict) -> LabelChoice:
    roles = {role: sent.get(role, "") for role in _LABEL_ROLES}
    mapped = _named(sent, _WORD).items()
    return LabelChoice(
        **roles,
        answers=_named(sent, _ANSWER),
        rater_name="" if roles["rater"] not in ("", NO_COLUMN) else sent.get("rater_name", ""),
        mapping={word: value.removeprefix(_LABEL) for word, value in mapped if value.startswith(_LABEL)},
    )


def _named(sent: QueryDict, prefix: str) -> dict[str, str]:
    return {name.removeprefix(prefix): sent.get(name, "") for name in sent if name.startswith(prefix)}


def ticket_controls(preview: Preview) -> dict[str, Any]:
    taken = [getattr(preview.found, role) for role in _TICKET_ROLES]
    return {
        "selects": _role_selects(preview, _TICKET_ROLES),
        "others": [name for name in preview.table.columns if name not in taken],
    }


def label_controls(preview: Preview, card: Card, final: str, met_later: Iterable[UnknownLabel]) -> dict[str, Any]:
    """`met_later` are the words that an import found in the whole file."""
    found, guessed = preview.found, preview.guessed
    assert isinstance(found, LabelChoice) and isinstance(guessed, LabelChoice)  # noqa: PT018
    several = len(card.questions) > 1
    unused = {"rater": bool(final), "question": not (several or found.question or guessed.question)}
    selects = _role_selects(preview, {role: title for role, title in _LABEL_ROLES.items() if not unused.get(role)})
    if several and not found.label:
        selects += [
            _column_select(preview, _ANSWER + key, f"Label for {key}", found.answers.get(key), guessed.answers.get(key))
            for key in (question.key for question in card.questions)
        ]
    return {"selects": selects, "words": _word_selects(card, found.mapping, [*preview.foreign, *met_later])}


def _role_selects(preview: Preview, titles: Mapping[str, str]) -> list[Select]:
    return [
        _column_select(preview, role, title, getattr(preview.found, role), getattr(preview.guessed, role))
        for role, title in titles.items()
    ]


def _column_select(preview: Preview, name: str, title: str, chosen: str | None, guess: str | None) -> Select:
    # Only a “None” that overrules a guess is a choice, to be remembered for files that do have such a column.
    none = NO_COLUMN if guess or chosen == NO_COLUMN else ""
    return Select(name, title, [(none, "None"), *((each, each) for each in preview.table.columns)], chosen or none)


def _word_selects(card: Card, mapping: Mapping[str, str], words: list[UnknownLabel]) -> list[tuple[int, Select]]:
    """Each word that is no label with its count, the commonest first."""
    mapped, titles = mapped_words(mapping, card), {question.key: question.titles for question in card.questions}
    known = [UnknownLabel(question, word, 0, "") for question, word in mapped] + words
    latest = {(word.question, spelling(word.written)): word for word in known if word.question in titles}
    selects, room = [], _MOST_OPTIONS
    for place, (question, written, rows, nearest) in sorted(latest.items(), key=lambda each: -each[1].rows):
        labels = titles[question]
        if place in mapped or room > 0:
            room -= 0 if place in mapped else len(labels)
            options = [("", "Choose…"), (_LABEL, "No label: skip it")]
            options += [(_LABEL + key, f"{labels[key]} (nearest)") for key in labels if key == nearest]
            options += [(_LABEL + key, title) for key, title in labels.items() if key != nearest]
            title = f"{written} (in {question})" if len(titles) > 1 else written
            chosen = _LABEL + mapped[place] if place in mapped else ""
            selects.append((rows, Select(f"{_WORD}{question}:{written}", title, options, chosen)))
    return selects
