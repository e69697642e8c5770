"""The command that erases tickets."""

import click

COMMANDS: tuple[click.Command, ...] = ()
