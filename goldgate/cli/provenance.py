"""The command that records where a candidate came from."""

import click

COMMANDS: tuple[click.Command, ...] = ()
