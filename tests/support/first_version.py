"""What the first version of Goldgate wrote. `make.py` in that folder says what it holds."""

import gzip
import json
from pathlib import Path

_FOLDER = Path(__file__).parents[1] / "upgrades" / "first_version"

EXPORT = _FOLDER / "export"
BACKUP = _FOLDER / "backup.zip"  # of the SQLite database, in the first format of backups


def database(vendor):
    """SQLite's file, or the SQL that pg_dump wrote."""
    return gzip.decompress((_FOLDER / f"{vendor}.gz").read_bytes())


def facts(vendor):
    return json.loads((_FOLDER / f"{vendor}.json").read_text())
