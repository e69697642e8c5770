"""The settings of each connection to PostgreSQL."""

from typing import Any

# A write sees all that came before its lock, a vanished client's locks go within a minute, and a commit is on disk.
# Compiling a query takes longer than these queries gain from it.
_SESSION = """SET default_transaction_isolation = 'read committed'; SET jit = off;
    SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_user_timeout = 60000;
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'"""


def set_up_session(connection: Any, **_: object) -> None:
    """What the code relies on, whatever the server's defaults. PgBouncer would refuse these as start-up options."""
    if connection.vendor == "postgresql":
        with connection.wrap_database_errors:
            connection.connection.execute(_SESSION)
