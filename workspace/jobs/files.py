"""Uploads and downloads, stored in parts so that none holds up other writers."""

from collections.abc import Iterator
from contextlib import suppress
from typing import IO

from django.db import Error

from workspace import sql
from workspace.models import StoredFile
from workspace.outages import require_room
from workspace.tables.limits import check_size
from workspace.text import typed_text

_PART_BYTES = 2_000_000


def store_upload(name: str, stream: IO[bytes]) -> StoredFile:
    if stream.seekable():
        check_size(stream.seek(0, 2), name)
        stream.seek(0)
    return store_file(name, stream)


def store_file(name: str, stream: IO[bytes]) -> StoredFile:
    file = StoredFile.objects.create(name=typed_text(name, "a file name", 255))
    try:
        while part := stream.read(_PART_BYTES):
            require_room()
            with sql.transaction_in_turn():
                # The ORM would send PostgreSQL the bytes as twice as much text.
                sql.run("INSERT INTO workspace_filepart (file_id, data) VALUES (%s, %s)", file.pk, part)
    except Exception:
        with suppress(Error):  # The sweep would come only after a day, and this may be what fills the disk.
            delete_file(file.pk)
        raise
    return file


def file_parts(file: StoredFile) -> Iterator[bytes]:
    for part in list(file.parts.order_by("pk").values_list("pk", flat=True)):
        ((data,),) = sql.run("SELECT data FROM workspace_filepart WHERE id = %s", part)
        yield data


def delete_file(file_id: int | None) -> None:
    if file_id is not None:
        StoredFile.objects.filter(pk=file_id).delete()
