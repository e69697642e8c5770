"""The form in which a lead changes what the planner assumes."""

from dataclasses import replace
from typing import Any

from django import forms

from evaluation.planning.needs import Need
from evaluation.queries.forecast import Forecast, Habits
from evaluation.queries.outlooks import Assumed
from evaluation.scoring.wording import amount
from labeling.actions.rounds import MAX_OVERLAP
from workspace.web.forms import Form

# Two fields a criterion, within the 1,000 that Django reads from a request.
_MOST_EDITABLE = 400


class AssumptionsForm(Form):
    overlap = forms.IntegerField(min_value=1, max_value=MAX_OVERLAP, help_text="People who label each ticket.")
    seconds = forms.FloatField(label="Seconds a ticket", min_value=1, max_value=3600)

    def __init__(self, posted: Any, assumed: list[Assumed], habits: Habits, **initial: Any) -> None:
        """Always bound: what was not posted keeps its default."""
        super().__init__({})
        self._assumed = assumed
        initial |= {"overlap": habits.overlap, "seconds": habits.seconds}
        self.fields["seconds"].help_text = "Your team's median so far." if habits.measured else "A guess."
        for index, each in enumerate(assumed[:_MOST_EDITABLE]):
            outlook = each.outlook
            self._add(f"share_{index}", f"Percent of tickets that count toward {each.title}", 100)
            initial[f"share_{index}"] = f"{100 * outlook.share:.10g}"
            if outlook.value is not None:
                self._add(f"value_{index}", f"Assumed {each.title}", None if outlook.unit == "cost" else 100)
                initial[f"value_{index}"] = f"{_scale(each) * outlook.value:.10g}"
        self.data = {name: posted.get(name, initial.get(name)) for name in self.fields}

    def _add(self, name: str, label: str, most: int | None) -> None:
        widget = forms.NumberInput({"aria-label": label})
        self.fields[name] = forms.FloatField(label=label, min_value=0, max_value=most, widget=widget)

    def assumed(self) -> list[Assumed]:
        """With the lead's figures, once the form is valid."""
        found = list(self._assumed)
        for index, each in enumerate(found[:_MOST_EDITABLE]):
            typed = self.cleaned_data.get(f"value_{index}")
            value = None if typed is None else round(typed / _scale(each), 12)
            share = round(self.cleaned_data[f"share_{index}"] / 100, 12)
            if (value, share) != (each.outlook.value, each.outlook.share):
                found[index] = replace(each, outlook=replace(each.outlook, value=value, share=share), source="Yours")
        return found

    def rows(self, found: Forecast | None) -> list[dict[str, Any]]:
        """Without a forecast, the rows have their fields and no answer."""
        lines = found.lines if found else [(each, None) for each in self._assumed]
        return [
            in_words(each, needed)
            | {
                f"{name}_field": self[f"{name}_{index}"]
                for name in ("value", "share")
                if f"{name}_{index}" in self.fields
            }
            for index, (each, needed) in enumerate(lines)
        ]


def in_words(each: Assumed, needed: Need | None) -> dict[str, Any]:
    outlook = each.outlook
    suffix = {"cost": "", "ms": "% in time"}.get(outlook.unit, "%")
    return {
        "position": each.position,
        "title": each.title,
        "source": each.source,
        "target": outlook.criterion.target,
        "suffix": suffix,
        "value": "" if outlook.value is None else amount(_scale(each) * outlook.value, "cost") + suffix,
        "share": f"{100 * outlook.share:.4g}%",
        "partial": outlook.share < 1,
        "need": needed,
    }


def _scale(each: Assumed) -> int:
    return 1 if each.outlook.unit == "cost" else 100
