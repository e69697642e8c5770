"""Keeping an upload while its lead chooses how to read it, and asking for the job that imports it."""

import io
from typing import Any

from django.utils import timezone

from labeling.models import ImportDraft
from labeling.queries.imports import EXPIRED
from workspace.access import LEADS, Actor, audit, authorize, writing
from workspace.errors import Conflict
from workspace.jobs.files import delete_file, store_file, store_upload
from workspace.jobs.queue import Upload, request_job
from workspace.models import Job, Project, StoredFile, User
from workspace.tables.beginning import beginning


def hold_upload(user: User, project: Project, kind: Job.Kind, upload: Upload) -> ImportDraft:
    authorize(user, project, LEADS)
    name, stream = upload
    start, cut = beginning(stream, name)
    file, short = store_upload(name, stream), store_file(name, io.BytesIO(start))
    with writing(user, project, LEADS):
        draft = project.import_drafts.create(user=user, kind=kind, file=file, beginning=short, cut=cut)
        audit(user, project, "uploaded a file to preview", upload=draft.pk, kind=kind)
    return draft


def discard_upload(user: User, draft: ImportDraft) -> None:
    with writing(user, draft.project, LEADS):
        _check_idle(draft)
        delete_files(draft)
        audit(user, draft.project, "discarded an upload", upload=draft.pk)


def request_import(
    actor: Actor, project: Project, kind: Job.Kind, params: dict[str, Any], source: Upload | ImportDraft
) -> Job:
    """A draft keeps its file when the job is refused, so that the lead can choose again without uploading again."""
    if not isinstance(source, ImportDraft):
        return request_job(actor, project, LEADS, kind, params, source)
    with writing(actor, project, LEADS):
        _check_idle(source)
        if source.file_id is None or source.beginning_id is None:
            raise Conflict(EXPIRED)
        # So that they do not expire under the job.
        StoredFile.objects.filter(pk__in=[source.file_id, source.beginning_id]).update(created_at=timezone.now())
        source.job = request_job(actor, project, LEADS, kind, params)
        source.save(update_fields=["job"])
        return source.job


def delete_files(draft: ImportDraft) -> None:
    delete_file(draft.file_id)
    delete_file(draft.beginning_id)


def _check_idle(draft: ImportDraft) -> None:
    draft.refresh_from_db()
    if draft.job and draft.job.state != Job.State.FAILED:
        raise Conflict("This file is being imported, or has been.")
