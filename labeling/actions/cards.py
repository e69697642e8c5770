"""Drafting and publishing the card."""

from django.db import transaction

from labeling.card import OUT_OF_SCOPE, Card
from labeling.card_history import Merges
from labeling.models import CardDraft, CardVersion, GoldTicket, Ticket
from labeling.queries.cards import current_card, latest_card
from labeling.queries.rederiving import rederived_results, unmerged_labels
from labeling.results import store_results
from labeling.settling import SETTLED
from labeling.texts import example_fingerprints
from workspace.access import LEADS, Actor, account, audit, writing
from workspace.actions.projects import create_project
from workspace.errors import Conflict, Invalid, NotFound, Problem
from workspace.models import Project


@transaction.atomic
def create_project_with_card(actor: Actor, name: str, card: Card) -> Project:
    project = create_project(actor, name)
    publish_card(actor, project, card)
    return project


def save_draft(actor: Actor, project: Project, card: Card) -> None:
    with writing(actor, project, LEADS):
        fields = {"document": card.model_dump_json(exclude_defaults=True)}
        CardDraft.objects.update_or_create(project=project, defaults=fields)
        audit(actor, project, "saved a card draft")


def discard_draft(actor: Actor, project: Project) -> None:
    with writing(actor, project, LEADS):
        CardDraft.objects.filter(project=project).delete()
        audit(actor, project, "discarded the card draft")


def publish_draft(actor: Actor, project: Project, seen_digest: str, merges: Merges) -> CardVersion:
    with writing(actor, project, LEADS):
        draft = CardDraft.objects.filter(project=project).first()
        if draft is None or draft.card.digest() != seen_digest:
            raise Conflict("Another lead has changed or published this draft. Look at it again.")
        draft.delete()
        return publish_card(actor, project, draft.card, merges)


def publish_card(actor: Actor, project: Project, card: Card, merges: Merges | None = None) -> CardVersion:
    """Judgments keep the version that they were given under. Results follow the new card."""
    merges = merges or {}
    with writing(actor, project, LEADS):
        before = latest_card(project)
        if before and before.card.digest() == card.digest():
            raise Conflict("This is the published card. Nothing has changed.")
        if before:
            _check_merges(project, before.card, card, merges)
            _check_examples(project, example_fingerprints(card) - example_fingerprints(before.card))
        changed = list(rederived_results(project, before, card, merges)) if before else []
        version = project.cards.create(
            number=before.number + 1 if before else 1,
            document=card.model_dump_json(exclude_defaults=True),
            merges=merges,
            published_by=account(actor),
        )
        store_results(project, (new for _, new in changed))
        audit(actor, project, "published the card", version=version.number, results_changed=len(changed))
    return version


def _check_merges(project: Project, old: Card, new: Card, merges: Merges) -> None:
    for key, merged in merges.items():
        question = new.question(key)
        for source, target in merged.items():
            if source not in old.question(key).label_keys or source in question.titles:
                raise Invalid(f"“{source}” is not a label that this version removes from “{key}”.")
            if target not in question.label_keys:
                raise Invalid(f"“{source}” cannot be merged into “{target}”, which is not a label of “{key}”.")
    if lost := unmerged_labels(project, old, new, merges):
        problems = [Problem(f"“{label}” of “{question}”") for question, label in lost]
        raise Invalid("These labels are in use. Say which label takes over from each.", problems)


def _check_examples(project: Project, added: set[str]) -> None:
    used = project.gold_sets.filter(used_at__isnull=False)
    leaked = GoldTicket.objects.filter(gold_set__in=used, fingerprint__in=added, split="test")
    if keys := sorted(set(leaked.values_list("key", flat=True))):
        raise Invalid("An example is the text of a test ticket.", (Problem(f"Ticket “{key}”") for key in keys))


def may_be_an_example(ticket: Ticket) -> bool:
    """Pilot tickets and those in `dev` may be put on the card."""
    splits = set(ticket.frozen.filter(gold_set__frozen_at__isnull=False).values_list("split", flat=True))
    return "test" not in splits and (bool(splits) or ticket.items.filter(round__kind="pilot").exists())


def add_example(actor: Actor, project: Project, ticket_id: int) -> None:
    """Puts a settled ticket on the card's draft, as an example of its labels."""
    with writing(actor, project, LEADS):
        ticket = project.tickets.filter(pk=ticket_id, result__status__in=SETTLED).first()
        if ticket is None:
            raise NotFound("There is no such settled ticket.")
        if not may_be_an_example(ticket):
            raise Conflict("Examples come only from pilots and from dev, so that the test stays unseen.")
        if set(ticket.result.labels.values()) == {OUT_OF_SCOPE}:
            raise Conflict("This ticket is out of scope, so it is an example of no label.")
        draft = CardDraft.objects.filter(project=project).first()
        data = (draft or current_card(project)).card.as_data()
        text = f"{ticket.subject}\n{ticket.text}".strip()
        for question in data["questions"]:
            for label in question["labels"]:
                if ticket.result.labels.get(question["key"]) == label["key"]:
                    label["examples"] = list(dict.fromkeys([*label.get("examples", []), text]))
        save_draft(actor, project, Card.from_data(data))
