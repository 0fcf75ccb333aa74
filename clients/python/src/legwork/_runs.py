import inspect
from collections.abc import AsyncGenerator, Callable, Mapping
from contextlib import aclosing
from typing import Any, Generic, TypeVar, Unpack, overload

from pydantic import BaseModel, ValidationError

from ._errors import RunError
from ._io import IO, Awaiting, Blocking, finish, method, stream
from ._models import Event, Failure, Json, Page, Run, Step
from ._requests import RunFields, Schema, wire
from ._transport import Resource, route

Model = TypeVar("Model", bound=BaseModel)


class RunArguments(RunFields, total=False):
    #: Called for each event in order, and awaited if the async client is given a coroutine function.
    on_event: Callable[[Event], object]
    #: Made at random unless given. Give your own to stay safe across restarts of your program.
    idempotency_key: str


class Runs(Resource[IO]):
    @method
    async def create(
        self,
        task: str | None = None,
        *,
        schema: Schema | None = None,
        idempotency_key: str | None = None,
        **fields: Unpack[RunFields],
    ) -> Run[Any]:
        """Queues a run and returns at once."""
        body = wire({"task": task, "schema": schema, **fields})
        return Run.model_validate(await self._transport.create("/runs", idempotency_key, json=body))

    @method
    async def get(self, id: str) -> Run[Any]:
        return Run.model_validate(await self._transport.get(route("runs", id)))

    @method
    async def wait(self, id: str) -> Run[Any]:
        """The run once it has ended, however it ended."""
        return Run.model_validate(await self._transport.wait(route("runs", id)))

    @stream
    def events(self, id: str, *, after: int | None = None) -> AsyncGenerator[Event, None]:
        """Each event once, up to `run.finished`, across dropped connections."""
        return self._transport.events(route("runs", id, "events"), "run.finished", after)

    @method
    async def steps(self, id: str) -> list[Step]:
        return [Step.model_validate(step) async for step in self._transport.items(route("runs", id, "steps"))]

    @method
    async def stop(self, id: str) -> Run[Any]:
        return Run.model_validate(await self._transport.post(route("runs", id, "stop")))

    @method
    async def answer(self, run_id: str, *, id: str, approve: bool | None = None, text: str | None = None) -> Run[Any]:
        """Answers the run's `waiting`, whose id is `id`."""
        path = route("runs", run_id, "answer")
        return Run.model_validate(await self._transport.post(path, id=id, approve=approve, text=text))

    @method
    async def list(self, /, **query: str | int) -> Page[Run[Any]]:
        """Newest first. Takes `limit`, `cursor`, `status`, `session_id`, `job_id` and `schedule_id`."""
        return Page[Run[Any]].model_validate(await self._transport.get("/runs", **query))


class Runner(Resource[IO], Generic[IO]):
    """What a client and a session share: `run`."""

    _session_id: str | None = None

    async def _run(self, task: str | None, schema: Schema | None, arguments: Mapping[str, Any]) -> Run[Any]:
        fields = {"task": task, "schema": schema, "session_id": self._session_id, **arguments}
        on_event = fields.pop("on_event", None)
        key = fields.pop("idempotency_key", None)
        path = route("runs", (await self._transport.create("/runs", key, json=wire(fields)))["id"])
        if on_event:
            async with aclosing(self._transport.events(f"{path}/events", "run.finished", None)) as events:
                async for event in events:
                    if inspect.isawaitable(handling := on_event(event)):
                        await handling
        run = Run[Any].model_validate(await self._transport.wait(path))
        if run.status != "succeeded":
            raise RunError(run)
        if isinstance(schema, type):
            try:
                run.result = schema.model_validate(run.result)
            except ValidationError as error:
                message = f"The result does not fit the schema: {error}"
                raise RunError(run, Failure(code="invalid_result", message=message)) from error
        return run


class BlockingRunner(Runner[Blocking]):
    @overload
    def run(self, task: str | None = ..., *, schema: type[Model], **fields: Unpack[RunArguments]) -> Run[Model]: ...
    @overload
    def run(self, task: str | None = ..., *, schema: Json | None = ..., **fields: Unpack[RunArguments]) -> Run[Any]: ...
    def run(self, task: str | None = None, *, schema: Schema | None = None, **fields: Any) -> Run[Any]:
        """Does a task and returns the run once it has succeeded; otherwise raises `RunError`."""
        return finish(self._run(task, schema, fields))


class AwaitingRunner(Runner[Awaiting]):
    @overload
    async def run(
        self, task: str | None = ..., *, schema: type[Model], **fields: Unpack[RunArguments]
    ) -> Run[Model]: ...
    @overload
    async def run(
        self, task: str | None = ..., *, schema: Json | None = ..., **fields: Unpack[RunArguments]
    ) -> Run[Any]: ...
    async def run(self, task: str | None = None, *, schema: Schema | None = None, **fields: Any) -> Run[Any]:
        """Does a task and returns the run once it has succeeded; otherwise raises `RunError`."""
        return await self._run(task, schema, fields)
