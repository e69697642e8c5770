"""Making calls. They run on a thread of their own, so that no wait for the database counts as latency."""

import asyncio
import threading
import time
from concurrent.futures import Future
from datetime import UTC, datetime
from typing import Any, Self

import aiohttp
import orjson

from evaluation.endpoints.hosts import KEYS_VARIABLE, check_listed, key_for
from evaluation.endpoints.kinds import Kind
from evaluation.endpoints.outcomes import Answer, CallFailed, Message, Outcome
from evaluation.endpoints.retries import PASSING_STATUSES, TRIES, backoff, retry_after

MAX_REPLY_BYTES = 1_000_000
_CONNECT_SECONDS = 5


class _MayPass(CallFailed):
    """A failure that is worth another try."""


class Caller:
    def __init__(self, url: str, kind: Kind, time_limit: float) -> None:
        check_listed(url)
        self.time_limit = time_limit
        self._url, self._kind = url, kind
        # A compressed reply could unpack far past the limit on its size.
        self._headers = {"Content-Type": "application/json", "Accept-Encoding": "identity", "User-Agent": "Goldgate"}
        if key := key_for(url):
            self._headers["Authorization"] = f"Bearer {key}"
        self._not_before = 0.0

    def __enter__(self) -> Self:
        ready: Future[None] = Future()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve(ready)), daemon=True)
        self._thread.start()
        ready.result()
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()

    @property
    def pause(self) -> float:
        """The seconds left of the longest Retry-After. It holds for every ticket, not only the one that met it."""
        return max(self._not_before - time.monotonic(), 0)

    def start(self, message: Message) -> Future[Outcome]:
        return asyncio.run_coroutine_threadsafe(self._call(orjson.dumps(self._kind.request(message))), self._loop)

    async def _serve(self, ready: Future[None]) -> None:
        self._loop, self._closing = asyncio.get_running_loop(), asyncio.Event()
        async with aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            timeout=aiohttp.ClientTimeout(connect=_CONNECT_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            trust_env=False,  # A proxy would be a host that nobody listed.
        ) as self._session:
            ready.set_result(None)
            await self._closing.wait()
            for call in asyncio.all_tasks() - {asyncio.current_task()}:
                call.cancel()

    async def _call(self, body: bytes) -> Outcome:
        started, retries = time.monotonic(), 0

        def ended(answers: dict[str, Answer], failure: str = "") -> Outcome:
            return Outcome(round(1000 * (time.monotonic() - started), 3), retries, answers, failure)

        try:
            async with asyncio.timeout(self.time_limit):
                while True:
                    try:
                        return ended(self._kind.read(await self._post(body)))
                    except _MayPass:
                        wait = max(backoff(retries), self.pause)
                        if retries + 1 == TRIES or time.monotonic() + wait > started + self.time_limit:
                            raise
                    await asyncio.sleep(wait)
                    retries += 1
        except TimeoutError:
            return ended({}, f"did not answer within {self.time_limit:g} seconds")
        except CallFailed as failure:
            return ended({}, str(failure))

    async def _post(self, body: bytes) -> dict[str, Any]:
        content = bytearray()
        try:
            async with self._session.post(self._url, data=body, headers=self._headers, allow_redirects=False) as reply:
                self._check_status(reply)
                async for part in reply.content.iter_any():
                    content += part
                    if len(content) > MAX_REPLY_BYTES:
                        raise CallFailed(f"sent more than {MAX_REPLY_BYTES // 1_000_000} MB")
        except aiohttp.ClientSSLError:
            raise CallFailed("has no TLS certificate that the worker trusts") from None
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError):
            raise _MayPass("could not be reached") from None
        except aiohttp.ClientError:
            raise _MayPass("broke off, or did not speak HTTP") from None
        try:
            if isinstance(document := orjson.loads(content), dict):
                return document
        except orjson.JSONDecodeError:
            pass
        raise CallFailed("sent something other than a JSON object")

    def _check_status(self, reply: aiohttp.ClientResponse) -> None:
        status = f"HTTP {reply.status}"
        if reply.status in PASSING_STATUSES:
            asked = retry_after(reply.headers.get("Retry-After", "").strip(), datetime.now(UTC))
            self._not_before = max(self._not_before, time.monotonic() + asked)
            raise _MayPass(f"answered {status}")
        if reply.status in (401, 403):
            if "Authorization" in self._headers:
                raise CallFailed(f"refused the key that {KEYS_VARIABLE} has for its host ({status})")
            raise CallFailed(f"wants a key ({status}), and {KEYS_VARIABLE} has none for its host")
        if 300 <= reply.status < 400:
            raise CallFailed(f"answered with a redirect ({status}), which is never followed")
        if reply.status >= 400:
            raise CallFailed(f"answered {status}")
