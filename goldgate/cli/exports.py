"""Commands that export a gold set, verify the export, and import it again."""

from pathlib import Path

import click

from goldgate.cli.gold_sets import sizes
from goldgate.cli.imports import imports
from goldgate.cli.output import finish, json_option, open_project, report
from goldgate.cli.table_exports import export_slices, export_table


@click.command()
@click.argument("project_name", metavar="PROJECT")
@click.argument("name")
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--inputs-only", is_flag=True, help="Nothing derived from labels.")
@json_option
def export(project_name: str, name: str, folder: Path, inputs_only: bool) -> None:
    """Write a gold set to a new or empty folder."""
    project = open_project(project_name)
    from labeling.actions.exporting import export_to_folder
    from labeling.goldset.folder import Contents
    from labeling.queries.gold_sets import find_gold_set
    from workspace.access import OPERATOR

    contents = Contents.INPUTS if inputs_only else Contents.FULL
    result = export_to_folder(OPERATOR, find_gold_set(project, name), contents, folder)
    report(result | {"folder": str(folder)}, f"Exported {sizes(result)} to {folder}.", f"Digest {result['digest']}")


@click.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@json_option
def verify(folder: Path) -> None:
    """Check an exported folder or zip against its manifest."""
    from labeling.goldset.verify import verify_folder

    found = verify_folder(folder)
    lines = ["The folder does not verify.", *found.problems] if found.problems else [f"Verified. Digest {found.digest}"]
    report(
        {"verified": not found.problems, "digest": found.digest, "problems": found.problems, "notes": found.notes},
        *lines,
        *found.notes,
    )
    click.get_current_context().exit(1 if found.problems else 0)


@imports.command("gold-set")
@click.argument("project_name", metavar="PROJECT")
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@json_option
def gold_set(project_name: str, folder: Path) -> None:
    """Import an exported folder or zip into a project that has no tickets."""
    project = open_project(project_name)
    from tempfile import TemporaryFile

    from labeling.actions.gold_import import request_gold_import
    from labeling.goldset.folder import pack
    from workspace.access import OPERATOR

    with TemporaryFile() if folder.is_dir() else folder.open("rb") as packed:
        if folder.is_dir():
            pack(folder, packed)
        job = request_gold_import(OPERATOR, project, (folder.name, packed))
    result = finish(job)
    report(result, f"Imported {sizes(result)}.", f"Digest {result['digest']}", *result["notes"])


COMMANDS = (export, export_table, export_slices, verify)
