"""Requests to one project on a Goldgate server."""

from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp

from workspace.errors import Invalid, Refusal

# A server that has just been sent a large file stores it before it answers.
_READ_SECONDS = {"GET": 30, "PUT": 30, "POST": 600}
_CONNECT_SECONDS = 15
_TRY_LATER = (408, 429)


class Outage(Refusal):
    """Goldgate gave no answer, and may give one later."""


class Client:
    def __init__(self, url: str, token: str, project: str) -> None:
        try:
            site = urlsplit(url)
        except ValueError:
            site = urlsplit("")
        if site.scheme not in ("http", "https") or not site.hostname or "@" in site.netloc or site.query:
            raise Invalid("--url is the address that people open, such as https://goldgate.example.com.")
        if not (token.isascii() and token.isprintable() and token):
            raise Invalid("Set GOLDGATE_TOKEN to an API token. Your account page makes one.")
        self.site = f"{site.scheme}://{site.netloc}{site.path.rstrip('/')}"
        self._project = f"projects/{quote(project, safe='')}/"
        self._headers = {"Authorization": f"Bearer {token}"}
        # aiohttp's own reading of the environment would also put a password from .netrc in the token's place.
        self._proxy = None if proxy_bypass(site.netloc) else getproxies().get(site.scheme)

    def page(self, address: str) -> str:
        return f"{self.site}/{self._project}{address}"

    async def get(self, address: str, **query: str) -> Any:
        return await self._request("GET", address, params=query)

    async def send(self, method: str, address: str, body: Any) -> Any:
        return await self._request(method, address, json=body)

    async def upload(self, address: str, fields: Mapping[str, Any]) -> Any:
        """A path is sent as its file, and an empty field is left out."""
        form = aiohttp.FormData(quote_fields=False, default_to_multipart=True)
        with ExitStack() as files:
            for name, value in fields.items():
                if isinstance(value, Path):
                    form.add_field(name, files.enter_context(value.open("rb")), filename=value.name)
                elif value:
                    form.add_field(name, str(value))
            return await self._request("POST", address, data=form)

    async def _request(self, method: str, address: str, **content: Any) -> Any:
        url = f"{self.site}/api/v1/{self._project}{address}"
        patience = aiohttp.ClientTimeout(sock_connect=_CONNECT_SECONDS, sock_read=_READ_SECONDS[method])
        try:
            async with aiohttp.request(
                method,
                url,
                headers=self._headers,
                proxy=self._proxy,
                timeout=patience,
                allow_redirects=False,
                **content,
            ) as reply:
                return await self._read(reply)
        except (TimeoutError, aiohttp.ClientError) as error:
            raise Outage(f"{self.site} cannot be reached: {str(error) or 'it timed out'}") from None

    async def _read(self, reply: aiohttp.ClientResponse) -> Any:
        status = f"{self.site} answered with status {reply.status}"
        if reply.status >= 500 or reply.status in _TRY_LATER:
            raise Outage(f"{status}.")
        if 300 <= reply.status < 400:
            raise Invalid(f"{status}, a redirect to {reply.headers.get('Location')}. Correct --url.")
        try:
            document = await reply.json()
            if reply.ok:
                return document
            refusal = Refusal.from_json(document)
        except (aiohttp.ContentTypeError, ValueError, KeyError, TypeError):
            raise Outage(f"{status}, and not as Goldgate does. Check --url, and any proxy in between.") from None
        raise refusal
