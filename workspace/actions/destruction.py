"""Removing all that a project holds. The tables are found from the models, so a new one needs no entry here.

Django's own cascade would load every ticket into memory, and hold SQLite's one write lock throughout.
"""

from graphlib import TopologicalSorter

from django.apps import apps
from django.db.models import CASCADE, ForeignKey, Model

from workspace import sql
from workspace.models import Member, Project, StoredFile


def remove_contents(project: Project) -> None:
    """Leaves the members, so that a lead can still finish what was cut short."""
    paths = _paths_to_project()
    referring = {model: [other for other in paths if other is not model and _links(other, model)] for model in paths}
    for model in TopologicalSorter(referring).static_order():
        if model is Member:
            continue
        rows = model._base_manager.filter(**{paths[model]: project})
        for link in _links(model, StoredFile):
            StoredFile.objects.filter(pk__in=rows.values(link.name)).delete()
        for batch in sql.batches(list(rows.order_by("-pk").values_list("pk", flat=True))):
            with sql.transaction_in_turn():
                sql.delete_rows(model, batch)


def _paths_to_project() -> dict[type[Model], str]:
    """Each model whose rows belong to a project, with the shortest lookup that leads from it to the project."""
    paths: dict[type[Model], str] = {}
    owners: list[tuple[type[Model], str]] = [(Project, "")]
    for owner, onward in owners:
        for model in apps.get_models(include_auto_created=True):
            for link in _links(model, owner):
                if model not in paths and link.remote_field.on_delete is CASCADE:
                    paths[model] = link.name + onward
                    owners.append((model, f"__{paths[model]}"))
    return paths


def _links(model: type[Model], target: type[Model]) -> "list[ForeignKey[Model, Model]]":
    return [field for field in model._meta.fields if isinstance(field, ForeignKey) and field.related_model is target]
