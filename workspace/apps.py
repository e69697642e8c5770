from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.urls import register_converter
from django.urls.converters import IntConverter

from workspace.db_session import set_up_session


class IdConverter(IntConverter):
    """A number that fits a database's 64-bit integer."""

    regex = "[0-9]{1,18}"


class WorkspaceConfig(AppConfig):
    name = "workspace"

    def ready(self) -> None:
        register_converter(IdConverter, "id")
        connection_created.connect(set_up_session)
