"""Knowing an erased ticket when it comes again."""

import hmac
from collections.abc import Callable

from django.db.models import Exists, OuterRef, Q

from labeling.goldset.digest import TEST
from labeling.models import ErasedTexts, ErasedTicket, GoldTicket, Result
from labeling.texts import fingerprint
from workspace.models import Project

# An erased ticket enters a new version only to keep whole a test that has been used.
_USED_TESTS = GoldTicket.objects.filter(split=TEST, gold_set__used_at__isnull=False)
FREEZABLE = Q(ticket__erased=None) | Q(Exists(_USED_TESTS.filter(ticket=OuterRef("ticket"))))


def erased_counts(project: Project) -> tuple[int, int]:
    """Erased tickets that a new set keeps, and those that it leaves out."""
    erased = ErasedTicket.objects.filter(erasure__project=project)
    kept = erased.filter(Exists(Result.objects.filter(FREEZABLE, ticket=OuterRef("ticket")))).count()
    return kept, erased.count() - kept


def mark(key: str, text_fingerprint: str) -> str:
    """Keyed, so that it matches no fingerprint in another project, and none in a table made beforehand."""
    return hmac.digest(key.encode(), text_fingerprint.encode(), "sha256")[:8].hex()


def erased_fingerprint(key: str) -> str:
    """Takes the place of the text's, which would confirm a guess. No two erased tickets count as the same text."""
    return fingerprint(f"\0{key.encode().hex()}")


def erased_ids(project: Project) -> set[str]:
    return set(ErasedTicket.objects.filter(erasure__project=project).values_list("ticket__key", flat=True))


def erasure_check(project: Project) -> Callable[[str, str, str], bool]:
    """Tells from an id, a subject and a text whether that ticket was erased, under this id or another."""
    ids, texts = erased_ids(project), ErasedTexts.objects.filter(project=project).first()
    marks = set(texts.marks if texts else ())

    def was_erased(key: str, subject: str, text: str) -> bool:
        if key in ids or texts is None or not marks:
            return key in ids
        return any(mark(texts.key, fingerprint(text, start)) in marks for start in {subject, ""})

    return was_erased
