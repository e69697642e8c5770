"""The command that judges a candidate on a server, for a CI pipeline."""

import click

COMMANDS: tuple[click.Command, ...] = ()
