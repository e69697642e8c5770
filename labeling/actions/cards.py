"""Drafting and publishing the card."""

from django.db import transaction

from labeling.card import OUT_OF_SCOPE, Card
from labeling.card_changes import card_changes
from labeling.card_history import Merges
from labeling.models import CardDraft, CardVersion, GoldTicket, Ticket
from labeling.queries.cards import current_card, latest_card
from labeling.queries.drafts import draft_card, working_card
from labeling.queries.examples import tickets_quoted
from labeling.queries.rederiving import rederived_results, unmerged_labels
from labeling.queries.tickets import BEING_LABELED
from labeling.results import store_results
from labeling.settling import SETTLED
from labeling.texts import example_fingerprints, fingerprint
from workspace.access import LEADS, Actor, account, audit, writing
from workspace.actions.projects import create_project
from workspace.errors import Conflict, Invalid, NotFound, Problem
from workspace.models import Project


@transaction.atomic
def create_project_with_card(actor: Actor, name: str, card: Card) -> Project:
    project = create_project(actor, name)
    publish_card(actor, project, card)
    return project


def save_draft(actor: Actor, project: Project, card: Card, seen_digest: str) -> None:
    """`seen_digest` is that of the card which the lead began from, and empty if there was none."""
    with writing(actor, project, LEADS):
        theirs = working_card(project)
        if theirs and theirs.digest() not in (seen_digest, card.digest()):
            raise Conflict(
                "The card was changed after you opened it. Yours is not saved, and differs from that one in:",
                (Problem(change.what) for change in card_changes(theirs, card, {})),
                confirm=theirs.digest(),
            )
        published = latest_card(project)
        if published and published.card.digest() == card.digest():
            CardDraft.objects.filter(project=project).delete()
        else:
            fields = {"document": card.model_dump_json(exclude_defaults=True)}
            CardDraft.objects.update_or_create(project=project, defaults=fields)
        audit(actor, project, "saved a card draft")


def discard_draft(actor: Actor, project: Project, seen_digest: str) -> None:
    with writing(actor, project, LEADS):
        _take_draft(project, seen_digest)
        audit(actor, project, "discarded the card draft")


def publish_draft(actor: Actor, project: Project, seen_digest: str, merges: Merges) -> CardVersion:
    with writing(actor, project, LEADS):
        return publish_card(actor, project, _take_draft(project, seen_digest), merges)


def _take_draft(project: Project, seen_digest: str) -> Card:
    card = draft_card(project)
    if card is None or card.digest() != seen_digest:
        raise Conflict("Another lead has changed or published this draft. Look at it again.")
    CardDraft.objects.filter(project=project).delete()
    return card


def publish_card(actor: Actor, project: Project, card: Card, merges: Merges | None = None) -> CardVersion:
    """Judgments keep the version that they were given under. Results follow the new card."""
    merges = merges or {}
    with writing(actor, project, LEADS):
        before = latest_card(project)
        if before and before.card.digest() == card.digest():
            raise Conflict("This is the published card. Nothing has changed.")
        if before:
            _check_merges(project, before.card, card, merges)
            _check_examples(project, before.card, card)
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
        problems = [Problem(f"“{old.question(question).titles[label]}” of “{question}”") for question, label in lost]
        raise Invalid("These labels are in use. Say which label takes over from each.", problems)


def _check_examples(project: Project, old: Card, new: Card) -> None:
    added = tickets_quoted(project, example_fingerprints(new) - example_fingerprints(old))
    tested = GoldTicket.objects.filter(gold_set__in=project.gold_sets.all(), fingerprint__in=added, split="test")
    if leaked := {added[text] for text in tested.values_list("fingerprint", flat=True)}:
        problems = [
            Problem(f"Example {position} of {label.title}")
            for question in new.questions
            for label in question.labels
            for position, text in enumerate(label.examples, 1)
            if fingerprint(text) in leaked
        ]
        raise Invalid("An example is the text of a test ticket. Take it off the card.", problems)


def may_be_an_example(ticket: Ticket) -> bool:
    """Pilot tickets and those in `dev` may be put on the card."""
    splits = set(ticket.frozen.filter(gold_set__frozen_at__isnull=False).values_list("split", flat=True))
    return "test" not in splits and (bool(splits) or ticket.items.filter(round__kind="pilot").exists())


def add_example(actor: Actor, project: Project, ticket_id: int) -> None:
    """Puts a settled ticket on the card's draft, as an example of its labels."""
    with writing(actor, project, LEADS):
        ticket = project.tickets.filter(~BEING_LABELED, pk=ticket_id, result__status__in=SETTLED).first()
        if ticket is None:
            raise NotFound("There is no such settled ticket.")
        if not may_be_an_example(ticket):
            raise Conflict("Examples come only from pilots and from dev, so that the test stays unseen.")
        if set(ticket.result.labels.values()) == {OUT_OF_SCOPE}:
            raise Conflict("This ticket is out of scope, so it is an example of no label.")
        card = draft_card(project) or current_card(project).card
        data, given = card.as_data(), ticket.result.labels
        labels = [label for q in data["questions"] for label in q["labels"] if given.get(q["key"]) == label["key"]]
        if not labels:
            raise Conflict("The card's draft no longer has this ticket's label.")
        text = f"{ticket.subject}\n{ticket.text}".strip()
        for label in labels:
            label["examples"] = list(dict.fromkeys([*label.get("examples", []), text]))
        save_draft(actor, project, Card.from_data(data), card.digest())
