"""Gold sets and predictions whose counts a test can state outright, and reading the pages about them."""

import re
from html import unescape

from django.utils.html import strip_tags


def frozen(team, labels, name="v1", channels=None, **options):
    """Ticket n has the nth label. Unless a dev share is given, all are in test."""
    keys = range(1, len(labels) + 1)
    channels = channels or ["mail"] * len(labels)
    rows = [{"id": n, "text": f"Ticket {n}", "channel": channel} for n, channel in zip(keys, channels, strict=True)]
    team.import_tickets(rows, slices=("channel",))
    team.settle(dict(zip(keys, labels, strict=True)))
    return team.freeze(name, **{"dev_share": 0} | options)


def predicted(labels, **columns):
    return [{"id": n, "label": label, **columns} for n, label in enumerate(labels, 1)]


def floor(at_least, **plan):
    return {"criteria": [{"metric": "accuracy", "at_least": at_least}], **plan}


def words(html):
    """What a reader sees of some HTML."""
    return " ".join(unescape(strip_tags(html)).split())


def read(team, user, page, /, *arguments, **query):
    reply = team.client(user).get(team.url(page, *arguments), query)
    assert reply.status_code == 200
    return reply.text


def table_rows(html, attribute):
    """The words of each table row that has this attribute, by its value."""
    rows = re.findall(rf'<tr {attribute}="([^"]*)"[^>]*>(.*?)</tr>', html, re.DOTALL)
    return {unescape(name): words(cells.replace("</th>", " ")) for name, cells in rows}
