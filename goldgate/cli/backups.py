"""Commands that back up and restore a whole installation."""

from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from goldgate.cli.output import FILE, json_option, progress, report

if TYPE_CHECKING:
    from goldgate.backup.file import Manifest


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@json_option
def backup(file: Path) -> None:
    """Write all data to a new file, while Goldgate runs.

    In a folder, the file is named after the time.
    """
    from goldgate.startup import load_django

    load_django()
    from goldgate.backup.saving import back_up

    if file.is_dir():
        file /= f"goldgate-{datetime.now(UTC):%Y%m%dT%H%M%SZ}.zip"
    with progress() as show:
        manifest = back_up(file, show)
    _report(manifest, file, "Backed up {holding} to {file}.")


@click.command()
@click.argument("file", type=FILE)
@click.option("--replace", is_flag=True, help="Destroy the data that the database holds now.")
@click.option("--check", is_flag=True, help="Only tell whether the file is whole. No database is opened.")
@json_option
def restore(file: Path, replace: bool, check: bool) -> None:
    """Load a backup into an empty database of either kind."""
    if check:
        from goldgate.backup.file import checked

        with checked(file) as (_, manifest):
            _report(manifest, file, "{file} is whole. It holds {holding}, as of {made_at}.")
        return
    from goldgate.startup import data_location, load_django

    load_django()
    from goldgate.backup import restoring

    with progress() as show:
        manifest = restoring.restore(file, show, replace=replace)
    _report(manifest, file, "Restored {holding}, as of {made_at}, to {data}.", data=data_location())


def _report(manifest: "Manifest", file: Path, sentence: str, **more: Any) -> None:
    from workspace.text import counted

    tables = {"project": "workspace_project", "ticket": "labeling_ticket", "judgment": "labeling_judgment"}
    counts = {noun: manifest.tables[name].rows if name in manifest.tables else 0 for noun, name in tables.items()}
    holding = "{}, {} and {}".format(*(counted(count, noun) for noun, count in counts.items()))
    facts = {"file": str(file), "digest": manifest.digest, "made_at": manifest.made_at, **more}
    report(
        facts | {f"{noun}s": count for noun, count in counts.items()},
        sentence.format(holding=holding, **facts),
        f"Digest {manifest.digest}",
    )


COMMANDS = (backup, restore)
