"""Checked by mypy, never run: each client's methods have the types that its users see."""

from typing import Any, assert_type

from pydantic import BaseModel

from legwork import AsyncLegwork, AsyncSession, Event, Legwork, Run, Session, Snapshot


class Invoice(BaseModel):
    total: float


def blocking(client: Legwork) -> None:
    assert_type(client.run("task", schema=Invoice).result, Invoice)
    assert_type(client.runs.get("id"), Run[Any])
    assert_type(next(client.runs.events("id")), Event)
    with client.sessions.create(allowed_domains=["example.com"]) as session:
        assert_type(session, Session)
        assert_type(session.snapshot(full=True), Snapshot)
    client.runs.get(7)  # type: ignore[arg-type]
    client.run("task", approve="sometimes")  # type: ignore[call-overload]


async def awaiting(client: AsyncLegwork) -> None:
    assert_type((await client.run("task", schema=Invoice)).result, Invoice)
    assert_type(await client.runs.get("id"), Run[Any])
    async for event in client.runs.events("id"):
        assert_type(event, Event)
    async with await client.sessions.create() as session:
        assert_type(session, AsyncSession)
        assert_type(await session.snapshot(), Snapshot)
