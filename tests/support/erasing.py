"""Erasing tickets, and searching the whole database for what should be gone."""

import io
import zipfile
import zlib
from contextlib import suppress

from django.db import connection

from labeling.actions.erasure import plan_erasure, request_erasure
from labeling.queries.erasure_preview import seal_of
from labeling.queries.erasure_scope import Wanted
from workspace.jobs.runner import wait_for


def erase(team, *values, personal=None, **wanted):
    scope = plan_erasure(team.lead, team.project, Wanted(list(map(str, values)), **wanted), personal)
    return wait_for(request_erasure(team.lead, scope, seal_of(scope.ids)))


def columns_holding(marker):
    """Each “table.column” that has the marker in any letter case, inside zips and compressed predictions too."""
    found = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT * FROM "{table}"')
            for row in cursor.fetchall():
                cells = zip(cursor.description, row, strict=True)
                found |= {f"{table}.{column[0]}" for column, cell in cells if marker.encode() in _plain(cell).lower()}
    return found


def _plain(cell):
    if not isinstance(cell, bytes | memoryview):
        return str(cell).encode()
    data = bytes(cell)
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(data)) as archive:
        return b"".join(map(archive.read, archive.namelist()))
    with suppress(zlib.error):
        return zlib.decompress(data.partition(b"\n")[2])
    return data
