"""Editing the card's draft, and publishing it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from labeling.actions.cards import discard_draft, publish_draft, save_draft
from labeling.card import Card
from labeling.card_changes import card_changes
from labeling.card_form import as_form, blank_form, from_form, open_tiebreak
from labeling.card_history import Merges
from labeling.queries.cards import latest_card
from labeling.queries.drafts import draft_card, working_card
from labeling.queries.rederiving import removed_labels, result_shifts, unmerged_labels
from labeling.web.card_reading import readable
from labeling.web.fields import pair_in
from workspace.access import LEADS
from workspace.form_documents import Fields
from workspace.web.editors import answer, posted_fields, uploaded
from workspace.web.forms import Form
from workspace.web.pages import ProjectRequest, go, project_page


@project_page(LEADS)
def edit(request: ProjectRequest) -> HttpResponse:
    def save(then: str) -> Fields:
        seen = request.POST.get("confirm") or request.POST.get("seen", "")
        save_draft(request.user, request.project, from_form(posted_fields(request)), seen)
        if then == "edit_card":
            messages.success(request, "Saved. Agents see nothing of it until you publish.")
        return {"next": go(request, then)["Location"]}

    if request.method == "POST":
        return answer(
            request,
            save=lambda: save("edit_card"),
            review=lambda: save("publish_card"),
            upload=lambda: {"document": as_form(Card.read(*uploaded(request)))},
        )
    card, pair = working_card(request.project), pair_in(request)
    form = as_form(card) if card else blank_form()
    context = {
        "document": form,
        "seen": card.digest() if card else "",
        "pair": pair,
        "focus": pair and open_tiebreak(form, pair.question, pair.first, pair.second),
    }
    return render(request, "labeling/card/edit.html", context)


class MergeForm(Form):
    """Asks which label takes over from each that the draft removes."""

    def __init__(self, data: Any, old: Card, new: Card) -> None:
        super().__init__(data)
        self.removed = {f"merge-{position}": pair for position, pair in enumerate(removed_labels(old, new), 1)}
        for name, (question, key) in self.removed.items():
            choices = [("", "No label"), *((label.key, label.title) for label in new.question(question).labels)]
            title = old.question(question).titles[key] + (f" ({question})" if len(new.questions) > 1 else "")
            self.fields[name] = forms.ChoiceField(label=f"{title} becomes", choices=choices, required=False)

    def merges(self) -> Merges:
        self.is_valid()
        merges: Merges = {}
        for name, (question, key) in self.removed.items():
            if successor := self.cleaned_data.get(name):
                merges.setdefault(question, {})[key] = successor
        return merges


@project_page(LEADS)
def publish(request: ProjectRequest) -> HttpResponse:
    project = request.project
    draft, published = draft_card(project), latest_card(project)
    if draft is None:
        messages.info(request, "There is no draft to publish.")
        return go(request, "card")
    form = MergeForm(request.POST or request.GET, published.card if published else draft, draft)
    merges = form.merges()

    def act(_: Fields) -> HttpResponse:
        version = publish_draft(request.user, project, request.POST.get("seen", ""), merges)
        messages.success(request, f"Version {version.number} of the card is published.")
        return go(request, "card" if published else "overview")

    if request.method == "POST" and (done := form.submit(act)):
        return done
    context: dict[str, Any] = readable(draft) | {"published": published, "form": form}
    if published:
        old = published.card
        lost = [old.question(question).titles[key] for question, key in unmerged_labels(project, old, draft, merges)]
        shifts = [] if lost else result_shifts(project, published, draft, merges)
        context |= {"changes": card_changes(old, draft, merges), "lost": lost, "shifts": shifts}
        context["dropped"] = sorted({each.key for each in old.questions} - {each.key for each in draft.questions})
    return render(request, "labeling/card/publish.html", context)


@require_POST
@project_page(LEADS)
def discard(request: ProjectRequest) -> HttpResponse:
    discard_draft(request.user, request.project, request.POST.get("seen", ""))
    messages.success(request, "The draft is discarded.")
    return go(request, "card")
