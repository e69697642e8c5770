import io

from tests.support.audiences import LEAD, SUBMITTERS
from workspace.errors import Invalid
from workspace.jobs.files import store_file

ROUTES = {SUBMITTERS: "job cancel_job", LEAD: "import_tickets import_labels import_preview import_problems"}


def values(world, user):
    """An upload and a list of problems that are this user's own, whatever their role."""

    def file(name, content):
        return store_file(name, io.BytesIO(content.encode()))

    labels = f"id,rater,label\n1,r1,{world.secret}\n2,r1,{world.secret}s"
    files = {name: file("labels.csv", labels) for name in ("file", "beginning")}
    draft = world.project.import_drafts.create(user=user, kind="import_labels", cut=False, **files)
    problems = file("problems.csv", f"row,id,problem\n3,2,{world.secret}s")
    refused = {"state": "failed", "result": Invalid("labels.csv has 1 bad row.").as_json(), "download": problems}
    job = world.project.jobs.create(user=user, kind="import_labels", params={}, **refused)
    return {"import_preview.draft": draft.pk, "import_problems.job": job.pk}
