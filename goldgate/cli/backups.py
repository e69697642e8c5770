"""Commands that back up, restore and archive."""

import click

COMMANDS: tuple[click.Command, ...] = ()
