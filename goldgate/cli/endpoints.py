"""Commands that register endpoints."""

from typing import Any

import click

from goldgate.cli.output import json_option, open_project, report


@click.group()
def endpoint() -> None:
    """Classifiers that Goldgate calls itself."""


@endpoint.command()
@click.argument("project_name", metavar="PROJECT")
@click.argument("name")
@click.option("--version", required=True, help="Give a new one whenever the model behind it changes.")
@click.option("--kind", required=True, help="json, or chat for an OpenAI-compatible chat endpoint.")
@click.option("--url", required=True, help="In full. GOLDGATE_ENDPOINT_HOSTS must list its host.")
@click.option("--model", help="Required for chat.")
@click.option("--parameters", metavar="JSON", help="An object to add to every request.")
@click.option("--concurrency", type=int, help="Calls at once.  [default: 4]")
@json_option
def add(project_name: str, **options: Any) -> None:
    """Register a version of an endpoint."""
    project = open_project(project_name)
    from evaluation.actions.endpoints import Registration, register_endpoint
    from workspace.access import OPERATOR

    given = {name: value for name, value in options.items() if value is not None}
    added = register_endpoint(OPERATOR, project, Registration(**given))
    report({"endpoint": added.number, "name": added.name, "version": added.version}, f"Registered {added.title}.")


COMMANDS = (endpoint,)
