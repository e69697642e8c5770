"""An HTTP client that takes no refusal quietly."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from http import HTTPStatus
from pathlib import Path
from typing import BinaryIO

import requests

from benchmarks.speed.installation import NotDone


class Missing(NotDone):
    """There is no such thing."""


def session() -> requests.Session:
    def check(reply: requests.Response, **_: object) -> None:
        if not reply.ok:
            kind = Missing if reply.status_code == HTTPStatus.NOT_FOUND else NotDone
            raise kind(
                f"{reply.url}: {reply.status_code} {reply.text.partition('<main')[2][:1500] or reply.text[:500]}"
            )

    client = requests.Session()
    client.trust_env = False
    client.hooks["response"].append(check)
    return client


@contextmanager
def opened(files: Mapping[str, Path]) -> Iterator[dict[str, BinaryIO]]:
    with ExitStack() as stack:
        yield {name: stack.enter_context(path.open("rb")) for name, path in files.items()}


def holding(reply: requests.Response, words: str) -> requests.Response:
    if words.encode() not in reply.content:
        raise NotDone(f"{reply.url} does not say “{words}”.")
    return reply
