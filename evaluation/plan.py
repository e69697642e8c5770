"""The acceptance plan: what a candidate must achieve, and what happens then."""

from collections.abc import Iterator
from typing import Annotated, Any, Final, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from evaluation.baselines.kinds import AnyBaseline
from evaluation.baselines.ladder import Rung, ladder_problems, rungs
from evaluation.costs import Costs
from evaluation.criteria import Criterion
from evaluation.plan_checks import Checks
from evaluation.plan_fields import Amount, find_question, number, suggestion, unknown_question
from evaluation.provenance import Requirements
from evaluation.scoring import slices
from evaluation.scoring.measurement import Proportions
from evaluation.scoring.metric_kinds import OF_CONFIDENCE, Need
from evaluation.scoring.metrics import METRICS
from labeling.card import Card, Key, Question, spelling
from workspace.documents import Document, Part
from workspace.errors import Invalid, Problem

MOST_ATTEMPTS = 100
MOST_BASELINES = 20
LEAST_COST: Final = "least_cost"


def _threshold(written: Any) -> float | str | None:
    word = spelling(str(written))
    if word in ("tune", LEAST_COST, ""):
        return word or None
    try:
        if (value := number(written, percent_allowed=True)) <= 1:
            return value
    except ValueError:
        pass
    raise ValueError("A threshold is a confidence between 0 and 1, “tune” or “least_cost”. Leave it out for none.")


def _unless_blank(fields: Any) -> Any:
    """A form posts its cost fields even when none is filled in."""
    is_blank = isinstance(fields, dict) and all(value in ("", None, []) for value in fields.values())
    return None if is_blank else fields


Threshold = Annotated[float | Literal["tune", "least_cost"] | None, BeforeValidator(_threshold)]
OptionalCosts = Annotated[Costs | None, BeforeValidator(_unless_blank)]


class QuestionPlan(Part):
    threshold: Threshold = None
    costs: OptionalCosts = None


class Plan(Document, Requirements, Checks):
    name: str = ""
    attempts: Annotated[int, Field(ge=1, le=MOST_ATTEMPTS)] = 1
    proportions: Proportions = "clopper_pearson"
    threshold: Threshold = None
    costs: OptionalCosts = None
    questions: dict[Key, QuestionPlan] = Field(default_factory=dict)
    baselines: tuple[AnyBaseline, ...] = ()
    deadline_ms: Annotated[Amount, Field(gt=0)] | None = None
    fallback: str = ""  # the name of a baseline; manual triage when empty
    criteria: tuple[Criterion, ...]
    on_pass: str = ""
    on_inconclusive: str = ""
    on_fail: str = ""

    @field_validator("proportions", mode="before")
    @classmethod
    def _however_spelled(cls, written: Any) -> str:
        return spelling(str(written)).replace("-", "_").replace(" ", "_")

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if not self.criteria:
            raise ValueError("A plan needs at least one criterion.")
        if len(set(map(spelling, self.questions))) < len(self.questions):
            raise ValueError("A question is listed twice under “questions”.")
        if len(self.baselines) > MOST_BASELINES:
            raise ValueError(f"A plan may list at most {MOST_BASELINES} baselines.")
        if self.fallback and spelling(self.fallback) not in rungs(self.baselines):
            hint = suggestion(self.fallback, [rung.name for rung in self.ladder])
            raise ValueError(f"The fallback “{self.fallback}” is not the name of a baseline.{hint}")
        if "order" in self.needs and not self.stability:
            raise ValueError("To judge stability, the plan needs “stability” with the column that is the “group”.")
        return self

    @property
    def needs(self) -> set[Need | None]:
        return {METRICS[criterion.metric].needs for criterion in self.criteria}

    @property
    def compares(self) -> bool:
        return any(criterion.change for criterion in self.criteria)

    @property
    def slice_columns(self) -> list[str]:
        """Those that a criterion is sliced by."""
        return [name for name in dict.fromkeys(slices.parts(each.slice)[0] for each in self.criteria) if name]

    @property
    def reads_training(self) -> bool:
        return self.check_leakage or any(name.startswith(slices.TRAINING) for name in self.slice_columns)

    @property
    def fitted_on_dev(self) -> str:
        """What a run needs the candidate's answers on dev for, if anything."""
        return "its threshold" if self.tunes else "a temperature" if "temperature" in self.needs else ""

    @property
    def tunes(self) -> bool:
        return "tune" in (self.threshold, *(own.threshold for own in self.questions.values()))

    @property
    def ladder(self) -> list[Rung]:
        return list(rungs(self.baselines).values())

    @property
    def falls_back_to(self) -> Rung:
        return rungs(self.baselines).get(spelling(self.fallback), self.ladder[0])

    def needs_confidence(self, card: Card) -> bool:
        return any(self.for_question(each).threshold or self.calibrates(card, each) for each in card.questions)

    def calibrates(self, card: Card, question: Question) -> bool:
        """Whether a criterion judges the confidence on this question."""
        asked = {METRICS[each.metric].needs for each in self.criteria if each.question_on(card) == question}
        return not asked.isdisjoint(OF_CONFIDENCE)

    def for_question(self, question: Question) -> QuestionPlan:
        """The question's own threshold and costs, and the plan's where it has none."""
        listed = (own for key, own in self.questions.items() if spelling(key) == spelling(question.key))
        own = next(listed, QuestionPlan())
        threshold = self.threshold if own.threshold is None else own.threshold
        return QuestionPlan(threshold=threshold, costs=own.costs or self.costs)

    def expanded_criteria(self, card: Card) -> list[Criterion]:
        """What a scorecard judges, in order."""
        return [single for criterion in self.criteria for single in criterion.expanded(card)]

    def check(self, card: Card) -> None:
        """Refuses a plan that cannot be run under this card."""
        if problems := [Problem(message) for message in self._problems(card)]:
            raise Invalid("The plan cannot be used with this card.", problems)

    def _problems(self, card: Card) -> Iterator[str]:
        yield from (unknown_question(card, key) for key in self.questions if not find_question(card, key))
        for question in card.questions:
            own = self.for_question(question)
            if own.costs:
                yield from own.costs.problems(card, question)
            elif own.threshold == "tune":
                yield f"The threshold of “{question.key}” is tuned for the lowest cost, so it needs costs."
            elif own.threshold == LEAST_COST:
                yield f"“{question.key}” takes the answer of least expected cost, so it needs costs."
        yield from ladder_problems(self.baselines, card)
        for position, criterion in enumerate(self.criteria, 1):
            problems = list(criterion.problems(card))
            if not problems and METRICS[criterion.metric].needs == "costs":
                asked = criterion.question_on(card)
                if asked and not self.for_question(asked).costs:
                    problems.append(f"It judges cost, but the plan has no costs for “{asked.key}”.")
            yield from (f"Criterion {position}: {problem}" for problem in problems)
