import json
import random
from zipfile import ZipFile

import pytest

from goldgate.backup.file import checked, read_rows
from goldgate.backup.restoring import restore
from tests.support.first_version import BACKUP
from workspace.errors import Conflict, Invalid


def everything_in(path):
    with checked(path) as (archive, manifest):
        return manifest, {name: list(read_rows(archive, name)) for name in manifest.tables}


def rewritten(path, member, change):
    with ZipFile(BACKUP) as old, ZipFile(path, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == member else old.read(name))
    return path


def test_a_file_that_is_cut_off_anywhere_is_refused(tmp_path):
    whole, file = BACKUP.read_bytes(), tmp_path / "cut.zip"
    for length in [*range(0, len(whole), 997), len(whole) - 1]:
        file.write_bytes(whole[:length])
        with pytest.raises(Invalid, match="damaged, cut off"):
            everything_in(file)


def test_a_flipped_bit_is_refused_or_harmless(tmp_path):
    whole, expected, file, rng = BACKUP.read_bytes(), everything_in(BACKUP), tmp_path / "bit.zip", random.Random(1)
    refused = 0
    for _ in range(150):
        damaged = bytearray(whole)
        damaged[rng.randrange(len(whole))] ^= 1 << rng.randrange(8)
        file.write_bytes(damaged)
        try:
            assert everything_in(file) == expected
        except Invalid:
            refused += 1
    assert refused > 100


def test_a_row_that_was_changed_and_zipped_again_is_refused(tmp_path):
    file = rewritten(tmp_path / "a.zip", "labeling_result.jsonl", lambda rows: rows.replace(b"outage", b"billing", 1))
    with pytest.raises(Invalid, match="damaged"):
        everything_in(file)


@pytest.mark.parametrize("newer", [{"format": 2}, {"migrations": [["labeling", "9999_later"]]}])
def test_a_backup_of_a_newer_version_is_refused_before_the_database_is_opened(tmp_path, newer):
    file = rewritten(tmp_path / "a.zip", "backup.json", lambda manifest: json.dumps(json.loads(manifest) | newer))
    with pytest.raises(Conflict, match="Upgrade Goldgate"):
        restore(file, lambda *_: None, replace=True)
