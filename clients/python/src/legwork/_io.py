"""One implementation for both clients.

The client's logic is written once, as coroutines, over one of two kinds of I/O. `Blocking` never suspends, so its
coroutines finish in a single step with no event loop. `method` and `stream` show them as plain functions and
iterators on the blocking client, and leave them as they are on the async one.
"""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Coroutine, Generator
from functools import partial, wraps
from typing import Any, Concatenate, Generic, ParamSpec, Protocol, TypeVar, cast, overload

import httpx

P = ParamSpec("P")
T = TypeVar("T")


class Blocking:
    def __init__(self, client: httpx.Client) -> None:
        self.client = client

    async def send(self, request: httpx.Request, stream: bool) -> httpx.Response:
        response = self.client.send(request, stream=stream)
        if not response.is_success:
            response.read()
        return response

    async def chunks(self, response: httpx.Response) -> AsyncGenerator[bytes, None]:
        try:
            for chunk in response.iter_bytes():
                yield chunk
        finally:
            response.close()

    async def sleep(self, seconds: float) -> None:
        time.sleep(seconds)


class Awaiting:
    def __init__(self, client: httpx.AsyncClient) -> None:
        self.client = client

    async def send(self, request: httpx.Request, stream: bool) -> httpx.Response:
        response = await self.client.send(request, stream=stream)
        if not response.is_success:
            await response.aread()
        return response

    async def chunks(self, response: httpx.Response) -> AsyncGenerator[bytes, None]:
        try:
            async for chunk in response.aiter_bytes():
                yield chunk
        finally:
            await response.aclose()

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)


IO = TypeVar("IO", Blocking, Awaiting)
IO_co = TypeVar("IO_co", covariant=True)


class Bound(Protocol[IO_co]):
    @property
    def _io(self) -> IO_co: ...


def finish(coroutine: Coroutine[Any, Any, T]) -> T:
    """The value of a coroutine that never suspends."""
    try:
        coroutine.send(None)
    except StopIteration as end:
        return cast(T, end.value)
    coroutine.close()
    raise TypeError("Legwork cannot await anything: use AsyncLegwork.")


def _drain(items: AsyncGenerator[T, None]) -> Generator[T, None, None]:
    try:
        while True:
            yield finish(items.__anext__())
    except StopAsyncIteration:
        return
    finally:
        finish(items.aclose())


def _bind(function: Callable[..., Any], owner: Bound[Any] | None, unwrap: Callable[[Any], Any]) -> Any:
    if owner is None:
        return function
    bound = wraps(function)(partial(function, owner))
    if isinstance(owner._io, Awaiting):
        return bound
    return wraps(function)(lambda *args, **kwargs: unwrap(bound(*args, **kwargs)))


class method(Generic[P, T]):
    def __init__(self, function: Callable[Concatenate[Any, P], Coroutine[Any, Any, T]]) -> None:
        self._function = function

    @overload
    def __get__(self, owner: Bound[Blocking], _: Any) -> Callable[P, T]: ...
    @overload
    def __get__(self, owner: Bound[Awaiting], _: Any) -> Callable[P, Coroutine[Any, Any, T]]: ...
    def __get__(self, owner: Bound[Any], _: Any) -> Any:
        return _bind(self._function, owner, finish)


class stream(Generic[P, T]):
    def __init__(self, function: Callable[Concatenate[Any, P], AsyncGenerator[T, None]]) -> None:
        self._function = function

    @overload
    def __get__(self, owner: Bound[Blocking], _: Any) -> Callable[P, Generator[T, None, None]]: ...
    @overload
    def __get__(self, owner: Bound[Awaiting], _: Any) -> Callable[P, AsyncIterator[T]]: ...
    def __get__(self, owner: Bound[Any], _: Any) -> Any:
        return _bind(self._function, owner, _drain)
