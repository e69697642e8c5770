"""Letting a gold set out: to a folder, as a zip, or to be scored."""

import shutil
import tempfile
from functools import partial
from pathlib import Path
from typing import IO, Any

from django.db.models import Max, Min
from django.utils import timezone
from django.utils.text import slugify

from labeling.actions.exposure import bar
from labeling.goldset.digest import TEST
from labeling.goldset.folder import Contents, pack, write_folder
from labeling.models import GoldSet
from labeling.queries.corrections import uncounted_corrections
from labeling.queries.examples import texts_on_the_card
from labeling.queries.gold_sets import disclosed_rounds, verified_rows
from labeling.queries.gold_versions import split_differently
from workspace import sql
from workspace.access import LEADS, SUBMITTERS, Actor, account, audit, authorize, writing
from workspace.errors import Conflict, Invalid, NotFound
from workspace.jobs.claim import Claim
from workspace.jobs.files import delete_file, store_file
from workspace.jobs.queue import request_job
from workspace.models import Job, Project, Role, StoredFile
from workspace.text import counted

_SEEN_AT_ONCE = 25_000
_MOST_PARTS = 10  # PostgreSQL may read whole tables for each.


def roles_for(contents: Contents) -> tuple[Role, ...]:
    return LEADS if contents is Contents.FULL else SUBMITTERS


def put_to_use(gold: GoldSet) -> None:
    """Binds the set's splits for every later version. Call it inside `writing`, before anything leaves."""
    project = gold.project
    if project.gold_sets.filter(pk=gold.pk, used_at=None).update(used_at=timezone.now()):
        for other in project.gold_sets.filter(used_at__isnull=False).exclude(pk=gold.pk):
            if crossed := split_differently(gold, other):
                raise Conflict(
                    f"“{gold.name}” would leak the test: “{other.name}” is in use, and has "
                    f"{counted(crossed, 'ticket')} in the other split. Use that set, or freeze a new one."
                )
        if gold.tickets.filter(split=TEST, fingerprint__in=texts_on_the_card(project)).exists():
            raise Conflict(f"A test ticket of “{gold.name}” has become an example on the card. Freeze a new set.")


def export_to_folder(actor: Actor, gold: GoldSet, contents: Contents, folder: Path) -> dict[str, Any]:
    authorize(actor, gold.project, roles_for(contents))
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise Invalid(f"{folder} is not an empty folder. Nothing in it was touched.")
    folder.absolute().parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".goldgate-", dir=folder if folder.exists() else folder.parent) as draft:
        result = _write(gold, contents, Path(draft))
        with writing(actor, gold.project, roles_for(contents)):
            put_to_use(gold)
            bar(actor, gold.project, gold.tickets.values("ticket"))
            audit(actor, gold.project, "exported a gold set", **result)
        folder.mkdir(exist_ok=True)
        for file in list(Path(draft).iterdir()):
            shutil.move(file, folder)
    return result


def request_export(actor: Actor, gold: GoldSet, contents: Contents) -> Job:
    params = {"gold_set": gold.pk, "contents": contents.value}
    return request_job(actor, gold.project, roles_for(contents), Job.Kind.EXPORT, params)


def export_archive(claim: Claim) -> None:
    gold, contents = (claim.project.gold_sets.get(pk=claim.params["gold_set"]), Contents(claim.params["contents"]))
    name = slugify(f"{claim.project.slug} {gold.name} {'' if contents is Contents.FULL else contents}")
    with tempfile.TemporaryDirectory() as draft, tempfile.TemporaryFile() as packed:
        claim.report("Checking the digest and writing the files", 20)
        with sql.meanwhile(partial(_record_as_seen, claim, gold, roles_for(contents))):
            result = _write(gold, contents, Path(draft))
            pack(Path(draft), packed)
        download = keep_for_download(claim, f"{name or 'gold-set'}.zip", packed)
    with claim.finishing(roles_for(contents)):
        put_to_use(gold)
        claim.finish("exported a gold set", result, download)


def keep_for_download(claim: Claim, name: str, stream: IO[bytes]) -> StoredFile:
    """Tied to the job at once, so that an erasure finds the file even if the job goes no further."""
    delete_file(claim.job.download_id)
    file = store_file(name, stream)
    claim.update(download=file)
    return file


def download_archive(actor: Actor, project: Project, job_id: int) -> StoredFile:
    """The file of an export, for whoever asked for it."""
    exports = project.jobs.filter(kind__in=[Job.Kind.EXPORT, Job.Kind.EXPORT_TABLE], state=Job.State.DONE)
    job = exports.filter(pk=job_id, user=account(actor)).first()
    if job is None or job.download is None:
        raise NotFound("This export is no longer kept. Export it again.")
    if job.kind == Job.Kind.EXPORT_TABLE:
        with writing(actor, project, LEADS):
            audit(actor, project, "downloaded a table", **job.params)
    else:
        with writing(actor, project, roles_for(Contents(job.params["contents"]))):
            audit(actor, project, "downloaded a gold set", name=job.result["name"], contents=job.params["contents"])
    return job.download


def _write(gold: GoldSet, contents: Contents, folder: Path) -> dict[str, Any]:
    facts = gold.manifest | {"rounds": disclosed_rounds(gold)}
    if uncounted := len(uncounted_corrections(gold).tickets):  # Elsewhere nobody could tell which they are.
        facts["uncounted_corrections"] = uncounted
    manifest = write_folder(folder, gold.card.card, facts, verified_rows(gold), contents)
    return {name: manifest[name] for name in ("name", "contents", "digest", "test", "dev")}


def _record_as_seen(claim: Claim, gold: GoldSet, roles: tuple[Role, ...]) -> None:
    """Even a copy without labels shows ids and slice columns. A part at a time, since labelers wait for each."""
    span = gold.tickets.aggregate(first=Min("pk"), last=Max("pk"))
    size = max(_SEEN_AT_ONCE, (span["last"] - span["first"]) // _MOST_PARTS + 1)
    for start in range(span["first"], span["last"] + 1, size):
        part = gold.tickets.filter(pk__gte=start, pk__lt=start + size)
        with writing(claim.actor, gold.project, roles):
            bar(claim.actor, gold.project, part.values("ticket"))
