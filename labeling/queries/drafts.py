"""The card that leads are working on."""

from labeling.card import Card
from labeling.models import CardDraft
from labeling.queries.cards import latest_card
from workspace.models import Project


def draft_card(project: Project) -> Card | None:
    draft = CardDraft.objects.filter(project=project).first()
    return draft.card if draft else None


def working_card(project: Project) -> Card | None:
    """The draft, or else the published card."""
    published = latest_card(project)
    return draft_card(project) or (published.card if published else None)
