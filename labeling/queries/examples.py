"""The tickets that stand on the card as examples. Everyone has read them with their labels."""

from collections.abc import Collection

from labeling.models import Ticket
from labeling.queries.cards import card_history
from labeling.texts import example_fingerprints
from workspace import sql
from workspace.models import Project


def tickets_quoted(project: Project, examples: Collection[str]) -> dict[str, str]:
    """The fingerprints of the texts that these examples quote, with or without the subject, and by which."""
    bodies = Ticket.with_staged.filter(project=project, body_fingerprint__in=examples)
    return dict(sql.raw_rows(bodies.values_list("fingerprint", "body_fingerprint"))) | {
        example: example for example in examples
    }


def texts_on_the_card(project: Project) -> set[str]:
    """In any version, since old ones stay readable. These are neither labeled blind nor put in `test`."""
    examples = {text for edition in card_history(project).editions for text in example_fingerprints(edition.card)}
    return set(tickets_quoted(project, examples))
