"""Uploads that wait while their lead looks at a preview."""

from django.db import models

from workspace.models import Job, Project, StoredFile, User


class ImportDraft(models.Model):
    """The row outlasts its files, which expire like any stored file, and holds nothing of their content."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="import_drafts")
    user = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    kind = models.CharField(max_length=30)  # of the job that imports it
    file = models.ForeignKey(StoredFile, models.SET_NULL, null=True, related_name="+")
    beginning = models.ForeignKey(StoredFile, models.SET_NULL, null=True, related_name="+")
    cut = models.BooleanField()  # whether the file goes on after its beginning
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")  # the latest try

    class Meta:
        verbose_name = "upload"
