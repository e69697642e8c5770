"""The card as its editor holds it. A `new` row has a passing key, which saving replaces with one from its name."""

import re
from collections.abc import Iterator
from itertools import count

from labeling.card import OUT_OF_SCOPE, Card, spelling
from workspace.errors import Invalid, Problem
from workspace.form_documents import Fields, rows, text

LONGEST_MADE_KEY = 60


def blank_form() -> Fields:
    question = {"new": "yes", "name": "Queue", "marking": "every", "labels": [{}, {}]}
    return {"questions": [question], "abstention": {"aliases": ["abstain"]}}


def as_form(card: Card) -> Fields:
    form = card.model_dump(mode="json")
    for question in form["questions"]:
        question["marking"] = "every" if question["precedence"] else "one"
        for tiebreak in question["tiebreaks"]:
            tiebreak["first"], tiebreak["second"] = tiebreak.pop("between")
    return form


def open_tiebreak(form: Fields, question_key: str, first: str, second: str) -> str | None:
    """Adds the tie-break unless the form has it, and gives the place of its rule. None if it cannot have one."""
    pair = {first, second}
    for position, question in enumerate(form["questions"], 1):
        if question.get("key") == question_key and len(pair & {label["key"] for label in question["labels"]}) == 2:
            pairs = [{tiebreak["first"], tiebreak["second"]} for tiebreak in question["tiebreaks"]]
            if pair not in pairs:
                question["tiebreaks"].append({"first": first, "second": second})
            return f"questions › {position} › tiebreaks › {[*pairs, pair].index(pair) + 1} › rule"
    return None


def from_form(form: Fields) -> Card:
    """Uses `form` up."""
    questions = rows(form, "questions")
    problems = list(_unnamed(questions, "questions"))
    _make_keys(questions, "question")
    for position, question in enumerate(questions, 1):
        problems += _read_question(question, f"questions › {position}")
    try:
        card = Card.from_data(form)
    except Invalid as refusal:
        raise Invalid(refusal.message, problems + refusal.problems) from None
    if problems:
        raise Invalid("The card is not valid.", problems)
    return card


def _read_question(question: Fields, place: str) -> list[Problem]:
    labels = rows(question, "labels")
    problems = list(_unnamed(labels, f"{place} › labels"))
    keys = _make_keys(labels, "label")
    question.pop("name", None)
    if question.pop("marking", "") == "every" and isinstance(order := question.get("precedence"), list):
        question["precedence"] = [keys.get(str(key), key) for key in order]
    for position, tiebreak in enumerate(rows(question, "tiebreaks"), 1):
        between = [keys.get(str(tiebreak.pop(side, ""))) for side in ("first", "second")]
        if None in between or between[0] == between[1]:
            problems.append(Problem(f"{place} › tiebreaks › {position}: Choose two different labels of this question."))
            between = [text(label, "key") for label in labels[:2]]  # so that the model does not object as well
        tiebreak["between"] = between
    return problems


def _unnamed(listed: list[Fields], place: str) -> Iterator[Problem]:
    for position, row in enumerate(listed, 1):
        if row.get("new") and not text(row, "name"):
            yield Problem(f"{place} › {position} › name: Give it a name.")


def _make_keys(listed: list[Fields], fallback: str) -> dict[str, str]:
    """Gives each row's key by the one that it was posted with."""
    keys = {}
    for row in listed:
        passing = text(row, "key")
        if row.pop("new", ""):
            taken = {spelling(text(other, field)) for other in listed if other is not row for field in ("key", "name")}
            row["key"] = _free_key(text(row, "name"), taken | {OUT_OF_SCOPE}, fallback)
        keys[passing] = text(row, "key")
    return keys


def _free_key(name: str, taken: set[str], fallback: str) -> str:
    stem = "_".join(re.findall(r"\w+", spelling(name)))[:LONGEST_MADE_KEY] or fallback
    return next(key for number in count(1) if (key := stem if number == 1 else f"{stem}_{number}") not in taken)
