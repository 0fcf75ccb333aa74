from collections.abc import Mapping, Sequence
from typing import Literal, Unpack

from ._io import IO, method
from ._models import Json, RecordedRecipe, RecordingState
from ._requests import FinishFields, wire
from ._transport import Resource, Transport


class Recording(Resource[IO]):
    """What a person is showing in a session."""

    def __init__(self, io: IO, transport: Transport, session_path: str) -> None:
        Resource.__init__(self, io, transport)
        self._path = f"{session_path}/recording"

    @method
    async def start(
        self,
        *,
        url: str | None = None,
        run: str | None = None,
        here: bool | None = None,
        vars: Json | None = None,
        secrets: Json | None = None,
    ) -> RecordingState:
        """With `run`, the session is led to the step at which its recipe stopped, and what is shown mends that."""
        answer = await self._transport.post(self._path, url=url, run=run, here=here, vars=vars, secrets=secrets)
        return RecordingState.model_validate(answer)

    @method
    async def get(self) -> RecordingState:
        """The steps so far, with the proposed vars."""
        return RecordingState.model_validate(await self._transport.get(self._path))

    @method
    async def edit(self, steps: Sequence[Mapping[str, object]]) -> RecordingState:
        """Names a var, removes a step, makes one optional, or says which row is meant."""
        response = await self._transport.send("PATCH", self._path, json={"steps": steps})
        return RecordingState.model_validate(response.json())

    @method
    async def mark(
        self,
        kind: Literal["value", "list", "proof"] | None,
        *,
        x: float | None = None,
        y: float | None = None,
        text: str | None = None,
        name: str | None = None,
    ) -> RecordingState:
        """Points at a value, a list or the proof of success. With no place given, the person's next click does."""
        body = {"as": kind, **wire({"x": x, "y": y, "text": text, "name": name})}
        return RecordingState.model_validate(
            (await self._transport.send("POST", f"{self._path}/marks", json=body)).json()
        )

    @method
    async def finish(self, task: str | None = None, **fields: Unpack[FinishFields]) -> RecordedRecipe:
        """Makes the recipe. If that raises `ApiError`, as for a question, the recording goes on."""
        made = await self._transport.create(f"{self._path}/finish", None, json=wire({"task": task, **fields}))
        return RecordedRecipe.model_validate(made)

    @method
    async def drop(self) -> None:
        await self._transport.send("DELETE", self._path)
