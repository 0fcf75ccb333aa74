from collections.abc import Sequence
from typing import Literal, Self, Unpack

from ._errors import ActionError, ApiError
from ._io import IO, Awaiting, Blocking, finish, method
from ._models import Acted, File, Json, Message, Page, SessionInfo, Snapshot
from ._recordings import Recording
from ._requests import FileSource, SessionRequest, named_bytes, wire
from ._runs import AwaitingRunner, BlockingRunner, Runner
from ._transport import Resource, Transport, route


class _Session(Runner[IO]):
    def __init__(
        self, io: IO, transport: Transport, id: str, token: str | None = None, cdp_url: str | None = None
    ) -> None:
        Resource.__init__(self, io, transport)
        self.id = self._session_id = id
        #: A credential for this session alone, known only to whoever created it.
        self.token = token
        #: With `cdp=True`: the address for `connect_over_cdp`. `sessions.get` gives a fresh one.
        self.cdp_url = cdp_url
        self._path = route("sessions", id)
        #: Teaches a recipe by showing it.
        self.recording: Recording[IO] = Recording(io, transport, self._path)

    @method
    async def act(self, actions: Sequence[Json], *, snapshot: Literal["changes", "page"] | None = None) -> Acted:
        """Does the actions in order, and raises `ActionError` for the first that fails."""
        answer = await self._transport.post(f"{self._path}/actions", actions=actions, snapshot=snapshot)
        acted = Acted.model_validate(answer)
        for index, result in enumerate(acted.results):
            if result.error:
                raise ActionError(index, result.error)
        return acted

    @method
    async def input(self, events: Sequence[Json]) -> None:
        """Sends a person's raw input."""
        await self._transport.post(f"{self._path}/input", events=events)

    @method
    async def snapshot(self, *, full: bool | None = None) -> Snapshot:
        """The page as a model sees it; with `full`, all of it."""
        return Snapshot.model_validate(await self._transport.get(f"{self._path}/snapshot", full=full))

    @method
    async def screenshot(self) -> bytes:
        return (await self._transport.send("GET", f"{self._path}/screenshot")).content

    @method
    async def upload(self, file: FileSource) -> File:
        """Makes a file available to the `upload` action, under its name."""
        name, content = named_bytes(file)
        response = await self._transport.send("PUT", self._path + route("files", name), content=content)
        return File.model_validate(response.json())

    @method
    async def download(self, name: str) -> bytes:
        return (await self._transport.send("GET", self._path + route("files", name))).content

    @method
    async def files(self) -> list[File]:
        return [File.model_validate(file) async for file in self._transport.items(f"{self._path}/files")]

    @method
    async def messages(self) -> list[Message]:
        return [Message.model_validate(message) async for message in self._transport.items(f"{self._path}/messages")]

    @method
    async def clear_messages(self) -> None:
        await self._transport.send("DELETE", f"{self._path}/messages")

    @method
    async def close(self) -> None:
        """Ends its runs, its browser and its token. Closing twice is harmless."""
        try:
            await self._transport.send("DELETE", self._path)
        except ApiError as error:
            if error.status != 404:
                raise


class Session(_Session[Blocking], BlockingRunner):
    """One browser that keeps its pages and logins between calls. Leaving a `with` block closes it."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncSession(_Session[Awaiting], AwaitingRunner):
    """`Session` for asyncio. Leaving an `async with` block closes it."""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


class _Sessions(Resource[IO]):
    async def _create(self, setup: SessionRequest) -> tuple[str, str, str | None]:
        created = await self._transport.create("/sessions", None, json=wire(setup))
        return created["id"], created["token"], created.get("cdpUrl")

    @method
    async def get(self, id: str) -> SessionInfo:
        return SessionInfo.model_validate(await self._transport.get(route("sessions", id)))

    @method
    async def list(self, *, limit: int | None = None, cursor: str | None = None) -> Page[SessionInfo]:
        return Page[SessionInfo].model_validate(await self._transport.get("/sessions", limit=limit, cursor=cursor))


class Sessions(_Sessions[Blocking]):
    def create(self, **setup: Unpack[SessionRequest]) -> Session:
        return Session(self._io, self._transport, *finish(self._create(setup)))

    def use(self, id: str) -> Session:
        """A handle on a session that exists already. It makes no request."""
        return Session(self._io, self._transport, id)


class AsyncSessions(_Sessions[Awaiting]):
    async def create(self, **setup: Unpack[SessionRequest]) -> AsyncSession:
        return AsyncSession(self._io, self._transport, *await self._create(setup))

    def use(self, id: str) -> AsyncSession:
        """A handle on a session that exists already. It makes no request."""
        return AsyncSession(self._io, self._transport, id)
