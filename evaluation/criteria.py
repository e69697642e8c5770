"""One criterion of a plan: a quantity, and the floor or ceiling that it must keep to."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Self

from pydantic import ValidationInfo, field_validator, model_validator

from evaluation.plan_fields import (
    Duration,
    Labels,
    find_question,
    label_keys,
    label_problems,
    number,
    rate,
    suggestion,
    unknown_question,
)
from evaluation.scoring import slices, wording
from evaluation.scoring.measurement import ALL, Quantity
from evaluation.scoring.metric_kinds import QUALIFIERS
from evaluation.scoring.metrics import METRICS
from labeling.card import Card, Question, spelling
from workspace.documents import Part

EACH = "each"


class Criterion(Part):
    metric: str
    question: str = ""
    label: str = ""
    truth: str = ""
    answer: str = ""
    exclude: Labels = ()
    duration: Duration = 0
    merge: Duration = 0
    slice: str = ALL
    change: bool = False
    relative: bool = False
    at_least: float | None = None
    at_most: float | None = None

    @field_validator("metric")
    @classmethod
    def _is_a_metric(cls, written: str) -> str:
        if spelling(written) not in METRICS:
            hint = suggestion(written, METRICS) or f" Choose from: {', '.join(METRICS)}."
            raise ValueError(f"There is no metric “{written}”.{hint}")
        return spelling(written)

    @field_validator("slice")
    @classmethod
    def _is_a_slice(cls, written: str) -> str:
        if spelling(written) in ("", ALL):
            return ALL
        column, value = slices.parts(written)
        if "=" not in written or not column:
            raise ValueError("Write a slice as column=value, for example channel=chat.")
        known = (slices.SEEN, slices.UNSEEN) if column.startswith(slices.TRAINING) else slices.FIXED_VALUES.get(column)
        if known and value not in known:
            raise ValueError(f"{column} takes one of these values: {', '.join(known)}.")
        return f"{column}={value}"

    @field_validator("at_least", "at_most", mode="before")
    @classmethod
    def _suits_the_unit(cls, written: Any, info: ValidationInfo) -> float | None:
        if not str(written).strip():
            return None
        unit = METRICS[info.data["metric"]].unit if "metric" in info.data else None
        signed = bool(info.data.get("change")) or info.data.get("metric") == "brier_gain"
        if unit == "rate" or info.data.get("relative"):
            return rate(written, signed)
        target = number(written, percent_allowed=unit is None, signed=signed)
        if unit == "count" and not target.is_integer():
            raise ValueError("This is a count, so its target is a whole number.")
        return target

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        metric = METRICS[self.metric]
        takes = (*metric.takes, "exclude") if spelling(self.label) == EACH else metric.takes
        for qualifier in QUALIFIERS:
            if getattr(self, qualifier) and qualifier not in takes:
                others = ", ".join(name for name, other in METRICS.items() if qualifier in other.takes)
                raise ValueError(f"{self.metric} takes no “{qualifier}”. That belongs to: {others}.")
            if not getattr(self, qualifier) and qualifier in metric.requires:
                raise ValueError(f"{self.metric} needs a “{qualifier}”.")
        if self.relative and not self.change:
            raise ValueError("“relative” is a kind of change, so it needs “change: true”.")
        if self.change and not metric.compare:
            raise ValueError(f"{self.metric} cannot be compared with an incumbent's.")
        if self.relative and not metric.relative:
            raise ValueError(f"{self.metric} may be close to 0, so its change cannot be judged as a share of it.")
        if self.at_least is None and self.at_most is None:
            raise ValueError("A criterion needs a target: at least, at most or both.")
        if self.at_least is not None and self.at_most is not None and self.at_least > self.at_most:
            raise ValueError(f"Nothing is {self.target}.")
        return self

    @property
    def target(self) -> str:
        return wording.target(self.at_least, self.at_most, self.metric, change=self.change, relative=self.relative)

    def title(self, card: Card) -> str:
        quantity = self.quantity(card)
        return wording.title(quantity if self.expanded(card) == [self] else replace(quantity, label="each label"), card)

    @property
    def is_about_a_question(self) -> bool:
        return METRICS[self.metric].per_question or slices.parts(self.slice)[0] in slices.BY_QUESTION

    def question_on(self, card: Card) -> Question | None:
        return find_question(card, self.question) if self.question else card.questions[0]

    def _is_for_each_label(self, card: Card, question: Question) -> bool:
        """On a card that has a label called “each”, the word means that label."""
        return spelling(self.label) == EACH and EACH not in card.spellings(question)

    def expanded(self, card: Card) -> list[Self]:
        """Itself, or one criterion for each label that it does not exclude."""
        question = self.question_on(card)
        if question is None or not self._is_for_each_label(card, question):
            return [self]
        excluded = label_keys(card, question, self.exclude)
        kept = [key for key in question.label_keys if key not in excluded]
        return [self.model_copy(update={"label": key, "exclude": ()}) for key in kept]

    def quantity(self, card: Card) -> Quantity:
        question = self.question_on(card)

        def key(name: str) -> str:
            return label_keys(card, question, [name])[0] if name and question else spelling(name)

        column, value = slices.parts(self.slice)
        question_key = question.key if question else spelling(self.question)
        return Quantity(
            metric=self.metric,
            question=question_key if self.is_about_a_question else None,
            slice=f"{column}={key(value)}" if column == slices.GOLD_LABEL else self.slice,
            label=key(self.label),
            truth=key(self.truth),
            answer=key(self.answer),
            exclude=tuple(sorted(set(map(key, self.exclude)))),
            duration=self.duration,
            merge=self.merge,
            change=self.change,
            relative=self.relative,
        )

    def problems(self, card: Card) -> Iterator[str]:
        question = self.question_on(card)
        if question is None:
            yield unknown_question(card, self.question)
            return
        if not self.question and len(card.questions) > 1 and self.is_about_a_question:
            keys = ", ".join(each.key for each in card.questions)
            yield f"The card has several questions, so say which one with “question”: {keys}."
            return
        label = "" if self._is_for_each_label(card, question) else self.label
        if label and self.exclude:
            yield f"“{label}” is a label of this card, so the criterion has no others to exclude."
        labels = [name for name in (label, self.truth, *self.exclude) if name]
        column, value = slices.parts(self.slice)
        if column == slices.GOLD_LABEL:
            labels.append(value)
        yield from label_problems(card, question, labels, [self.answer] if self.answer else [])
        quantity = self.quantity(card)
        if quantity.truth and quantity.truth == quantity.answer:
            yield "Its truth and answer are the same label, which is never a wrong answer."
        if set(quantity.exclude) >= set(question.label_keys):
            yield "It excludes every label."
