import json
import random
import uuid
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from typing import Any, Generic
from urllib.parse import quote

import httpx

from ._errors import ApiError, ConnectionFailed
from ._io import IO, Awaiting, Blocking
from ._models import Event, Failure, Json
from ._requests import wire

_API = "/api/v1"
_FIRST_PAUSE = 0.25
_LONGEST_PAUSE = 30.0
_PASSING_FAULTS = {502, 503, 504}
_ENDED = {"succeeded", "failed", "stopped"}
#: Short enough for the proxies that cut a quiet connection after a minute.
_POLL_MS = 25_000
#: The server answers a poll, or sends a heartbeat, well within this; a longer silence is a dead connection.
_SILENCE = httpx.Timeout(60, pool=None)
#: Other requests may hold actions that wait for minutes.
TIMEOUT = httpx.Timeout(None, connect=10)


def route(*segments: str) -> str:
    """A path that keeps each value inside its own segment."""
    return "".join(f"/{quote(segment, safe='')}" for segment in segments)


def _backoff(attempt: int) -> float:
    return min(_LONGEST_PAUSE, _FIRST_PAUSE * 2.0**attempt) * random.uniform(0.75, 1.25)


def _refusal(response: httpx.Response) -> ApiError:
    try:
        failure = Failure.model_validate(response.json()["error"])
    except (ValueError, KeyError, TypeError):
        failure = Failure(code="unavailable", message=f"{response.url} answered {response.status_code}.")
    return ApiError(response.status_code, failure)


def _event_in(block: bytes) -> Event | None:
    fields = dict(line.partition(":")[::2] for line in block.decode().split("\n"))
    if "data" not in fields:
        return None
    return Event(
        id=int(fields["id"]) if "id" in fields else None, event=fields["event"].strip(), data=json.loads(fields["data"])
    )


class Transport:
    """Authenticated requests, tried again wherever that cannot do the work twice."""

    def __init__(self, io: Blocking | Awaiting, url: str, api_key: str, retries: int) -> None:
        if not url.lower().startswith(("http://", "https://")):
            raise ValueError(f'The server\'s address must start with http(s)://, not "{url}".')
        self._io = io
        self._url = url.rstrip("/")
        self._api_key = api_key
        self._retries = retries

    async def send(
        self, verb: str, path: str, *, headers: dict[str, str] | None = None, stream: bool = False, **parts: Any
    ) -> httpx.Response:
        """`path` is under /api/v1, unless it starts with that already, as a file's `url` does."""
        address = self._url + (path if path.startswith(_API) else _API + path)
        headers = {"authorization": f"Bearer {self._api_key}", **(headers or {})}
        repeatable = verb != "POST" or "idempotency-key" in headers
        request = self._io.client.build_request(verb, address, headers=headers, **parts)
        attempt = 0
        while True:
            may_retry = attempt < self._retries
            try:
                response = await self._io.send(request, stream)
            except httpx.TransportError as error:
                if not (may_retry and repeatable):
                    raise ConnectionFailed(self._url) from error
                asked = 0
            else:
                if response.is_success:
                    return response
                hint = response.headers.get("retry-after", "")
                asked = int(hint) if hint.isdigit() else 0
                passing = response.status_code == 429 or (repeatable and response.status_code in _PASSING_FAULTS)
                if not (may_retry and passing) or asked > 2 * _LONGEST_PAUSE:
                    raise _refusal(response)
            await self._io.sleep(asked or _backoff(attempt))
            attempt += 1

    async def get(self, path: str, **query: Any) -> Any:
        return (await self.send("GET", path, params=wire(query))).json()

    async def post(self, path: str, **fields: Any) -> Any:
        return (await self.send("POST", path, json=wire(fields))).json()

    async def create(self, path: str, idempotency_key: str | None, **parts: Any) -> Any:
        """A POST under an idempotency key, so that a retry cannot create a second one."""
        headers = {"idempotency-key": idempotency_key or str(uuid.uuid4())}
        return (await self.send("POST", path, headers=headers, **parts)).json()

    async def items(self, path: str, **query: Any) -> AsyncGenerator[Json, None]:
        """Every item of a list, fetched a page at a time."""
        cursor = None
        while True:
            page = await self.get(path, cursor=cursor, **query)
            for item in page["data"]:
                yield item
            if not (cursor := page.get("nextCursor")):
                return

    async def wait(self, path: str) -> Json:
        """Long-polls a run or a job until it has ended."""
        while True:
            params = {"wait": True, "timeoutMs": _POLL_MS}
            work: Json = (await self.send("GET", path, params=params, timeout=_SILENCE)).json()
            if work["status"] in _ENDED:
                return work

    async def events(self, path: str, last_event: str, after: int | None) -> AsyncGenerator[Event, None]:
        """Server-sent events with no gap or repeat: it connects again from the last id until `last_event` comes."""
        empty_connections = 0
        while empty_connections <= self._retries:
            headers = {"accept": "text/event-stream", **({"last-event-id": str(after)} if after else {})}
            response = await self.send("GET", path, headers=headers, stream=True, timeout=_SILENCE)
            unread = b""
            empty_connections += 1
            with suppress(httpx.TransportError):
                async with aclosing(self._io.chunks(response)) as chunks:
                    async for chunk in chunks:
                        empty_connections = 0
                        *blocks, unread = (unread + chunk).split(b"\n\n")
                        for event in filter(None, map(_event_in, blocks)):
                            after = event.id or after
                            yield event
                            if event.event == last_event:
                                return
            if response.status_code == 204:
                return
            await self._io.sleep(_backoff(empty_connections))
        raise ConnectionFailed(self._url)


class Resource(Generic[IO]):
    """A group of routes. `IO` decides whether its methods block or are awaited."""

    def __init__(self, io: IO, transport: Transport) -> None:
        self._io: IO = io
        self._transport = transport
