"""Commands that audit and correct gold labels."""

import click

COMMANDS: tuple[click.Command, ...] = ()
