"""What every command shares: `--json`, progress, and turning errors into a message and status 2."""

import json
import os
import re
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from workspace.errors import Invalid, Refusal

if TYPE_CHECKING:
    from workspace.models import Job, Project

F = TypeVar("F", bound=Callable[..., Any])

REFUSED = 2
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


class Goldgate(click.Group):
    def main(self, args: Sequence[str] | None = None, *rest: Any, **options: Any) -> Any:
        try:
            self._run(args, *rest, **options)
        except OSError:  # Even the refusal could not be written. Python would exit with 1, which is FAIL.
            os._exit(REFUSED)

    def _run(self, args: Sequence[str] | None, *rest: Any, **options: Any) -> None:
        options["standalone_mode"] = False
        as_json = "--json" in (sys.argv[1:] if args is None else args)
        try:
            sys.exit(super().main(args, *rest, **options))
        except click.ClickException as error:
            if not as_json:
                error.show()
                sys.exit(REFUSED)
            refusal: Refusal = Invalid(error.format_message())
        except click.Abort:
            refusal = Refusal("Interrupted.")
        except Refusal as error:
            refusal = error
        except Exception as error:  # Python's own status would be 1, which a pipeline would read as FAIL.
            refusal = _explain(error)
        unlisted = [f"… and {refusal.unlisted:,} more."] if refusal.unlisted else []
        click.echo(_inert("\n  ".join([refusal.message, *map(str, refusal.problems), *unlisted])), err=True)
        if as_json:
            _print(json.dumps(refusal.as_json()))
        sys.exit(REFUSED)


def _explain(error: Exception) -> Refusal:
    from django.core.exceptions import ImproperlyConfigured
    from django.db import DatabaseError, OperationalError

    if isinstance(error, OperationalError) or type(error) is DatabaseError:  # The latter: a damaged SQLite file.
        return Refusal(f"The database cannot be used: {error}")
    if isinstance(error, OSError | ImproperlyConfigured):
        return Refusal(str(error))
    traceback.print_exception(error)
    return Refusal(f"Goldgate met an unexpected {type(error).__name__}.")


def json_option(command: F) -> F:
    def remember(context: click.Context, _: click.Parameter, value: bool) -> None:
        context.meta["json"] = value

    help_text = "Print one JSON document instead."
    return click.option("--json", is_flag=True, expose_value=False, callback=remember, help=help_text)(command)


def report(document: dict[str, Any], *lines: str) -> None:
    as_json = click.get_current_context().meta["json"]
    _print(json.dumps(document) if as_json else _inert("\n".join(lines)))


def _print(text: str) -> None:
    try:
        click.echo(text)
    except BrokenPipeError:  # Click would exit with 1, so that `| head` turned a PASS into a FAIL.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _inert(text: str) -> str:
    """Names from users' files must not steer the terminal."""
    return _CONTROL.sub("\ufffd", text)


def open_project(name: str) -> "Project":
    from goldgate.startup import start_django

    start_django()
    from workspace.access import find_project

    return find_project(name)


@contextmanager
def progress() -> Iterator[Callable[[str, int], None]]:
    """Yields a function that shows a stage and a percentage, as a bar on a terminal and nowhere else."""
    with click.progressbar(length=100, file=sys.stderr, show_eta=False, hidden=not sys.stderr.isatty()) as bar:

        def show(stage: str, percent: int) -> None:
            bar.label = f"{stage:<44}"
            bar.update(percent - bar.pos)

        yield show
        show("Done", 100)


def finish(job: "Job") -> dict[str, Any]:
    """Waits for the job, with a progress bar on a terminal."""
    from workspace.jobs.runner import wait_for

    if not sys.stderr.isatty():
        return wait_for(job)
    with progress() as show:
        return wait_for(job, lambda now: show(now.stage, now.percent))
