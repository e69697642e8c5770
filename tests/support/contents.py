"""All that a database holds, to compare with another."""

from django.apps import apps


def contents():
    """The rows of every model, by table."""
    return {
        model._meta.db_table: [
            tuple(bytes(value) if isinstance(value, memoryview) else value for value in row)
            for row in model._base_manager.order_by("pk").values_list()
        ]
        for model in apps.get_models(include_auto_created=True)
    }
