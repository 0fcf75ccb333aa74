from typing import Any, Self

import httpx

from ._files import Files
from ._io import IO, Awaiting, Blocking, method
from ._jobs import Jobs
from ._models import Json
from ._runs import AwaitingRunner, BlockingRunner, Runner, Runs
from ._sessions import AsyncSessions, Sessions
from ._transport import TIMEOUT, Resource, Transport

_DEFAULT_URL = "http://localhost:3000"
_DEFAULT_RETRIES = 4


class _Client(Runner[IO]):
    def __init__(self, io: IO, url: str, api_key: str, retries: int) -> None:
        Resource.__init__(self, io, Transport(io, url, api_key, retries))
        self.runs: Runs[IO] = Runs(io, self._transport)
        self.jobs: Jobs[IO] = Jobs(io, self._transport)
        self.files: Files[IO] = Files(io, self._transport)

    @method
    async def request(self, verb: str, path: str, body: Json | None = None) -> Any:
        """Calls any route under /api/v1, such as those of recipes and schedules, with JSON as on the wire."""
        return (await self._transport.send(verb.upper(), path, json=body)).json()


class Legwork(_Client[Blocking], BlockingRunner):
    """A client of one Legwork server. `api_key` is an API key or a session's token."""

    def __init__(self, url: str = _DEFAULT_URL, *, api_key: str, retries: int = _DEFAULT_RETRIES) -> None:
        super().__init__(Blocking(httpx.Client(timeout=TIMEOUT)), url, api_key, retries)
        self.sessions = Sessions(self._io, self._transport)

    def close(self) -> None:
        self._io.client.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncLegwork(_Client[Awaiting], AwaitingRunner):
    """`Legwork` for asyncio."""

    def __init__(self, url: str = _DEFAULT_URL, *, api_key: str, retries: int = _DEFAULT_RETRIES) -> None:
        super().__init__(Awaiting(httpx.AsyncClient(timeout=TIMEOUT)), url, api_key, retries)
        self.sessions = AsyncSessions(self._io, self._transport)

    async def close(self) -> None:
        await self._io.client.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
