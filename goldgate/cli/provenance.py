"""The command that records where a candidate came from."""

from pathlib import Path

import click

from goldgate.cli.output import FILE, json_option, open_project, report


@click.command()
@click.argument("project_name", metavar="PROJECT")
@click.argument("number", metavar="RUN", type=click.IntRange(1, 2**31 - 1))
@click.argument("file", type=FILE, required=False)
@click.option("--model", type=FILE, help="State this file's SHA-256 as the model hash.")
@click.option("--training-data", type=FILE, help="State this file's SHA-256 as the training-data hash.")
@click.option("--replace", is_flag=True, help="Drop what was stated before, instead of adding to it.")
@json_option
def provenance(
    project_name: str, number: int, file: Path | None, model: Path | None, training_data: Path | None, replace: bool
) -> None:
    """Show or state where a run's candidate came from."""
    project = open_project(project_name)
    from evaluation.actions.provenance import give_provenance
    from evaluation.provenance import Provenance, read_provenance
    from evaluation.queries.provenance import provenance_of
    from evaluation.queries.runs import runs_in_full
    from workspace.access import OPERATOR
    from workspace.errors import NotFound

    run = runs_in_full(project).filter(number=number).first()
    if run is None:
        raise NotFound(f"There is no run {number}.")
    given = read_provenance(file.read_bytes(), file.name).as_data() if file else {}
    hashed = {"model_hash": model, "training_data_hash": training_data}
    given |= {name: _sha256(path) for name, path in hashed.items() if path}
    if given or replace:
        give_provenance(OPERATOR, run, Provenance.from_data(given), amend=not replace)
    known = provenance_of(run)
    lines = [f"{entry.title + ':':<20}{'; '.join(entry.value.splitlines()) or 'missing'}" for entry in known.entries]
    document = {"provenance": [entry._asdict() for entry in known.entries], "missing": known.missing}
    report(document, *(lines or ["Nothing is stated."]), *filter(None, [known.obstacle]))


def _sha256(path: Path) -> str:
    import hashlib

    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


COMMANDS = (provenance,)
