"""Lets the shared scenarios in test/clients call this client: one JSON call a line in, one JSON outcome a line out."""

import asyncio
import inspect
import json
import sys
from collections.abc import AsyncIterator, Iterator
from functools import reduce
from typing import Any

from pydantic import BaseModel, field_validator
from pydantic.alias_generators import to_snake

from legwork import AsyncLegwork, AsyncSession, Event, File, Legwork, LegworkError, Session

IS_ASYNC = sys.argv[1] == "async"
NAMES = {"ConnectionFailed": "ConnectionError"}


class Medicine(BaseModel):
    name: str
    stock: int

    @field_validator("stock")
    @classmethod
    def in_stock(cls, stock: int) -> int:
        if stock > 50:
            raise ValueError("too many")
        return stock


def revive(value: Any, events: list[Event]) -> Any:
    match value:
        case {"$file": [name, text]}:
            return (name, text.encode())
        case {"url": _, "size": _}:
            return File.model_validate(value)
        case "$Medicine":
            return Medicine
        case "$collect":
            return events.append
    return value


def plain(value: Any) -> Any:
    match value:
        case BaseModel():
            return value.model_dump(mode="json", by_alias=True)
        case Session() | AsyncSession():
            return {"id": value.id, "token": value.token}
        case bytes():
            return value.decode(errors="replace")
    raise TypeError(f"{value!r} is not JSON")


async def settled(value: Any) -> Any:
    assert IS_ASYNC or not (inspect.isawaitable(value) or isinstance(value, AsyncIterator))
    if isinstance(value, AsyncIterator):
        return [item async for item in value]
    if isinstance(value, Iterator):
        return list(value)
    return await value if inspect.isawaitable(value) else value


async def scoped(session: Session | AsyncSession) -> None:
    if isinstance(session, Session):
        with session:
            return
    async with session:
        return


async def outcome_of(client: Legwork | AsyncLegwork, order: dict[str, Any]) -> dict[str, Any]:
    owner = client.sessions.use(order["session"]) if "session" in order else client
    events: list[Event] = []
    args = [revive(arg, events) for arg in order["args"]]
    fields = {to_snake(name): revive(value, events) for name, value in {**order["fields"], **order["options"]}.items()}
    try:
        if order["method"] == "dispose" and isinstance(owner, Session | AsyncSession):
            await scoped(owner)
            return {}
        function: Any = reduce(getattr, map(to_snake, order["method"].split(".")), owner)
        value = await settled(function(*args, **fields))
        assert fields.get("schema") is not Medicine or isinstance(value.result, Medicine)
        return {"value": value, "events": events}
    except LegworkError as error:
        name = type(error).__name__
        return {"error": {**vars(error), "name": NAMES.get(name, name), "message": str(error)}}


async def main() -> None:
    # Making a client loads the system's certificates, which costs more than a call.
    clients: dict[tuple[str, str, int], Legwork | AsyncLegwork] = {}
    for order in map(json.loads, sys.stdin):
        url, api_key, retries = key = order["url"], order["apiKey"], order["retries"]
        if key not in clients:
            clients[key] = (AsyncLegwork if IS_ASYNC else Legwork)(url, api_key=api_key, retries=retries)
        print(json.dumps(await outcome_of(clients[key], order), default=plain), flush=True)
    for client in clients.values():
        await settled(client.close())


asyncio.run(main())
