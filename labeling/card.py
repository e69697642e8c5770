"""The task card, and the precedence rule that turns marked issues into a label."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PositiveInt, model_validator

from workspace.documents import Document, Part
from workspace.errors import Invalid

OUT_OF_SCOPE = "out_of_scope"
MAX_LABELS = 1000

Key = Annotated[str, Field(min_length=1, max_length=200)]


def spelling(text: str) -> str:
    """The form in which written labels are compared."""
    return unicodedata.normalize("NFC", text).replace("\xa0", " ").strip().casefold()


def _key_alone(value: Any) -> Any:
    return {"key": value} if isinstance(value, str) else value


class Label(Part):
    key: Key
    name: str = ""
    definition: str = ""
    examples: tuple[str, ...] = ()
    aliases: tuple[Key, ...] = ()

    @property
    def title(self) -> str:
        return self.name or self.key


class Tiebreak(Part):
    between: tuple[Key, Key]
    rule: str


class Question(Part):
    key: Key
    prompt: str = ""
    scale: Literal["nominal", "ordinal"] = "nominal"
    precedence: tuple[Key, ...] = ()
    labels: tuple[Annotated[Label, BeforeValidator(_key_alone)], ...]
    tiebreaks: tuple[Tiebreak, ...] = ()

    @cached_property
    def label_keys(self) -> tuple[str, ...]:
        return tuple(label.key for label in self.labels)

    @cached_property
    def titles(self) -> dict[str, str]:
        """The display name of everything that can be a gold label."""
        return {label.key: label.title for label in self.labels} | {OUT_OF_SCOPE: "Out of scope"}

    @model_validator(mode="after")
    def _refers_to_its_own_labels(self) -> Self:
        if not 2 <= len(self.labels) <= MAX_LABELS:
            raise ValueError(f"A question needs between 2 and {MAX_LABELS} labels.")
        named = [*self.precedence, *(key for tiebreak in self.tiebreaks for key in tiebreak.between)]
        if unknown := [key for key in named if key not in self.label_keys]:
            raise ValueError(f"“{unknown[0]}” is not the key of one of this question's labels.")
        if self.precedence and (missing := [key for key in self.label_keys if key not in self.precedence]):
            raise ValueError(f"The precedence leaves out “{missing[0]}”. It must order every label.")
        if repeated := _first_repeat(self.precedence):
            raise ValueError(f"The precedence names “{repeated}” twice.")
        return self

    def derive(self, issues: Sequence[str]) -> str:
        """The label that these marked issues give."""
        marked = set(issues)
        if not marked:
            raise Invalid(f"Mark at least one issue for “{self.key}”.")
        if unknown := sorted(marked - self.titles.keys()):
            raise Invalid(f"“{unknown[0]}” is not a label of “{self.key}”.")
        if len(marked) == 1:
            return issues[0]
        if OUT_OF_SCOPE in marked:
            raise Invalid("A ticket that is out of scope takes no other label.")
        if not self.precedence:
            raise Invalid(f"“{self.key}” has no precedence, so it takes one label.")
        return min(marked, key=self.precedence.index)


class Scope(Part):
    max_characters: PositiveInt | None = None
    reasons: tuple[Key, ...] = ()
    aliases: tuple[Key, ...] = ()


class Abstention(Part):
    behavior: str = ""
    aliases: tuple[Key, ...] = ("abstain",)


class Card(Document):
    task: Annotated[str, Field(min_length=1)]
    consumer: str = ""
    unit: str = ""
    ground_truth: str = ""
    questions: tuple[Question, ...]
    out_of_scope: Scope = Scope()
    abstention: Abstention = Abstention()

    @model_validator(mode="after")
    def _is_unambiguous(self) -> Self:
        if not self.questions:
            raise ValueError("A card needs at least one question.")
        if repeated := _first_repeat(spelling(question.key) for question in self.questions):
            raise ValueError(f"Two questions have the key “{repeated}”.")
        for question in self.questions:
            groups = [(label.key, label.title, *label.aliases) for label in question.labels]
            groups.append((OUT_OF_SCOPE, "out of scope", *self.out_of_scope.aliases))
            written = [word for group in groups for word in set(map(spelling, group))]
            # An out-of-scope alias may also abstain: in a prediction the two are the same answer.
            written += set(map(spelling, self.abstention.aliases)) - set(map(spelling, groups[-1]))
            if repeated := _first_repeat(written):
                raise ValueError(
                    f"“{repeated}” has two meanings in “{question.key}”. Keys, names and aliases must differ "
                    "from each other and from the words for out of scope and abstaining."
                )
        return self

    def question(self, key: str) -> Question:
        for question in self.questions:
            if question.key == key:
                return question
        raise Invalid(f"The card has no question “{key}”.")

    def spellings(self, question: Question) -> dict[str, str]:
        """Every way to write a gold label of the question, as a `spelling`, with that label's key."""
        known = {spelling(w): label.key for label in question.labels for w in (label.title, *label.aliases)}
        known |= {spelling(key): key for key in question.titles}
        return known | {spelling(w): OUT_OF_SCOPE for w in ("out of scope", *self.out_of_scope.aliases)}

    def derive(self, issues: Mapping[str, Sequence[str]]) -> dict[str, str]:
        """The label for every question, from the issues marked on each."""
        for key in issues:
            self.question(key)
        return {question.key: question.derive(issues.get(question.key, ())) for question in self.questions}


def _first_repeat(words: Iterable[str]) -> str | None:
    seen = set()
    for word in words:
        if word in seen:
            return word
        seen.add(word)
    return None
