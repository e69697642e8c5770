"""Clearing what deleted rows leave behind in the database's files."""

from django.db import OperationalError, connection


def purge_deleted_rows() -> bool:
    """Call it after the commit. False if it could not be done, as on a full disk or while a backup reads.

    SQLite's file is written anew and its log emptied. PostgreSQL frees dead rows without overwriting them,
    and draws new samples for its statistics, which quote values.
    """
    if connection.in_atomic_block:
        return False
    try:
        with connection.cursor() as cursor:
            if connection.vendor == "postgresql":
                tables = connection.introspection.django_table_names(only_existing=True)
                cursor.execute(f"VACUUM (ANALYZE) {', '.join(map(connection.ops.quote_name, tables))}")
                return True
            cursor.execute("VACUUM")
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            busy, _, _ = cursor.fetchone()
    except OperationalError:
        return False
    return not busy
