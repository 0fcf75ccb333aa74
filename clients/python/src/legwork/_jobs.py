import json
from collections.abc import AsyncGenerator, Iterable, Mapping, Sequence
from typing import Any, Literal, Unpack

from ._io import IO, method, stream
from ._models import Event, Job, JobItem, JobPreview, Json, Page
from ._requests import FileSource, JobFields, MendedItem, Schema, Vars, named_bytes, wire
from ._transport import Resource, route


def _content(fields: Mapping[str, Any], items: Iterable[Vars] | None, items_file: FileSource | None) -> dict[str, Any]:
    if (items is None) == (items_file is None):
        raise TypeError("Give either items or items_file.")
    if items_file is None:
        return {"json": {**wire(fields), "items": [*map(dict, items or [])]}}
    return {"data": {"job": json.dumps(wire(fields))}, "files": {"items": named_bytes(items_file)}}


class Jobs(Resource[IO]):
    @method
    async def create(
        self,
        task: str | None = None,
        *,
        items: Iterable[Vars] | None = None,
        items_file: FileSource | None = None,
        schema: Schema | None = None,
        idempotency_key: str | None = None,
        **fields: Unpack[JobFields],
    ) -> Job:
        """Starts one task over `items`, or over the rows of an .xlsx, CSV, TSV, JSON or JSON Lines file."""
        content = _content({"task": task, "schema": schema, **fields}, items, items_file)
        return Job.model_validate(await self._transport.create("/jobs", idempotency_key, **content))

    @method
    async def preview(
        self,
        task: str | None = None,
        *,
        items: Iterable[Vars] | None = None,
        items_file: FileSource | None = None,
        schema: Schema | None = None,
        rows: int = 5,
        **fields: Unpack[JobFields],
    ) -> JobPreview:
        """How the items would be read, with the first `rows` of them. It starts nothing."""
        content = _content({"task": task, "schema": schema, **fields}, items, items_file)
        answer = await self._transport.send("POST", "/jobs/preview", params={"rows": rows}, **content)
        return JobPreview.model_validate(answer.json())

    @method
    async def get(self, id: str) -> Job:
        return Job.model_validate(await self._transport.get(route("jobs", id)))

    @method
    async def wait(self, id: str) -> Job:
        """The job once it has ended, however it ended."""
        return Job.model_validate(await self._transport.wait(route("jobs", id)))

    @stream
    def events(self, id: str, *, after: int | None = None) -> AsyncGenerator[Event, None]:
        return self._transport.events(route("jobs", id, "events"), "job.finished", after)

    @stream
    async def results(self, id: str) -> AsyncGenerator[JobItem, None]:
        """Every item, in input order."""
        async for item in self._transport.items(route("jobs", id, "results"), limit=1000):
            yield JobItem.model_validate(item)

    @method
    async def export(self, id: str, format: Literal["csv", "jsonl", "xlsx"], *, status: str | None = None) -> bytes:
        params = {"format": format, **({"status": status} if status else {})}
        return (await self._transport.send("GET", route("jobs", id, "results"), params=params)).content

    @method
    async def stop(self, id: str) -> Job:
        return Job.model_validate(await self._transport.post(route("jobs", id, "stop")))

    @method
    async def pause(self, id: str) -> Job:
        """The items under way go on to their end, and no more start until `resume`."""
        return Job.model_validate(await self._transport.post(route("jobs", id, "pause")))

    @method
    async def resume(self, id: str) -> Job:
        return Job.model_validate(await self._transport.post(route("jobs", id, "resume")))

    @method
    async def retry(
        self,
        id: str,
        *,
        items: Sequence[int | MendedItem] | None = None,
        force: bool | Sequence[int] | None = None,
        secrets: Mapping[str, Json] | None = None,
    ) -> Job:
        """Runs the items that did not succeed again; `committed` ones only if they were `refused`, or with `force`."""
        retried = self._transport.post(route("jobs", id, "retry"), items=items, force=force, secrets=secrets)
        return Job.model_validate(await retried)

    @method
    async def mark(self, id: str, index: int, *, arrived: bool) -> Job:
        """Says whether an item arrived, once someone has looked on the site. If not, a retry takes it."""
        marked = self._transport.post(route("jobs", id, "items", str(index), "mark"), arrived=arrived)
        return Job.model_validate(await marked)

    @method
    async def list(self, *, limit: int | None = None, cursor: str | None = None) -> Page[Job]:
        return Page[Job].model_validate(await self._transport.get("/jobs", limit=limit, cursor=cursor))
