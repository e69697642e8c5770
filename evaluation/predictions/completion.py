"""Adding the missing rows to predictions that are stored."""

from collections.abc import Sequence

import numpy as np

from evaluation.predictions.entries import Entries
from evaluation.predictions.stored import Predictions
from labeling.card import Card, spelling
from workspace.errors import Invalid
from workspace.text import counted


def lacking(stored: Predictions, keys: Sequence[str], card: Card) -> list[str]:
    """Those of the tickets that have no prediction on some question."""
    answered = set(keys)
    for question in card.questions:
        entries = stored.questions.get(spelling(question.key))
        answered &= set(entries.keys if entries else ())
    return [key for key in keys if key not in answered]


def completed(stored: Predictions, added: Predictions) -> Predictions:
    """A stored prediction stands, so that completing a candidate cannot change it."""
    if stored.facts:
        raise Invalid("An endpoint gave these predictions, so a file cannot complete them. Call the endpoint again.")
    return joined(stored, added)


def joined(stored: Predictions, added: Predictions) -> Predictions:
    # The added rows keep their numbers, because a refusal must point into the file that was just sent.
    shift = max((int(entries.rows.max(initial=0)) for entries in added.questions.values()), default=0)
    questions, repeated = {}, set()
    for name in sorted(stored.questions.keys() | added.questions.keys()):
        old, new = stored.questions.get(name), added.questions.get(name)
        if old and new:
            repeated |= set(old.keys) & set(new.keys)
        questions[name] = _joined(old, new, shift) if old and new else old or added.questions[name]
    notes = [f"The file also answers {counted(len(repeated), 'ticket')} whose stored predictions were kept."]
    return Predictions(questions, stored.rows + added.rows, added.notes + notes * bool(repeated))


def _joined(old: Entries, new: Entries, shift: int) -> Entries:
    if _columns(old) != _columns(new):
        raise Invalid(
            f"The stored predictions have the columns {_columns(old)}, and this file has {_columns(new)}. "
            "Give the same columns, or upload a whole new file."
        )
    known, keys = set(old.keys), old.keys + new.keys
    kept = [index for index, key in enumerate(keys) if index < len(old.keys) or key not in known]
    order = sorted(kept, key=keys.__getitem__)
    labels = (old.labels or []) + (new.labels or [])
    return Entries(
        np.append(old.rows + shift, new.rows)[order],
        [keys[index] for index in order],
        None if old.labels is None else [labels[index] for index in order],
        {name: np.append(values, new.numbers[name])[order] for name, values in old.numbers.items()},
        [(row + shift, fault) for row, fault in old.faults] + new.faults,
    )


def _columns(entries: Entries) -> str:
    return ", ".join(["id", *["label"] * (entries.labels is not None), *sorted(entries.numbers)])
