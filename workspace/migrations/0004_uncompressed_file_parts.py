"""Compressing an upload, which is deleted minutes later, took PostgreSQL a seventh of an import's time."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def store_uncompressed(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    if editor.connection.vendor == "postgresql":
        editor.execute("ALTER TABLE workspace_filepart ALTER data SET STORAGE EXTERNAL")


class Migration(migrations.Migration):
    dependencies = [("workspace", "0003_deleted_projects")]
    operations = [migrations.RunPython(store_uncompressed, migrations.RunPython.noop)]
