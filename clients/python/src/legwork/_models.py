"""What the server answers. Fields and values that a newer server adds are kept, never refused."""

from datetime import datetime
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

T = TypeVar("T")
Json = dict[str, Any]


class Answer(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True, extra="allow")


class Page(Answer, Generic[T]):
    data: list[T]
    next_cursor: str | None = None


class Failure(Answer):
    code: str
    reason: str | None = None
    message: str
    details: Json | None = None


class File(Answer):
    name: str
    size: int
    type: str
    url: str


class Upload(File):
    id: str


class Usage(Answer):
    model_config = ConfigDict(protected_namespaces=())

    model_calls: int
    input_tokens: int
    output_tokens: int


class Waiting(Answer):
    id: str
    kind: str
    message: str
    action: Json | None = None
    values: list[Json] | None = None
    expires_at: datetime


class Write(Answer):
    step: int
    method: str
    address: str
    status: int | None
    fate: str


class Run(Answer, Generic[T]):
    id: str
    session_id: str | None
    status: str
    task: str | None
    via: str | None
    result: T
    verified: str | None
    evidence: list[str]
    committed: bool
    writes: list[Write] = []
    waiting: Waiting | None
    error: Failure | None
    final_url: str | None
    files: list[File]
    recipe_id: str | None
    usage: Usage
    created_at: datetime
    started_at: datetime | None
    ended_at: datetime | None


class ActionResult(Answer):
    ok: bool
    text: str | None = None
    file: File | None = None
    error: Failure | None = None


class Step(Answer):
    index: int
    specialist: str
    action: Json
    result: ActionResult
    url: str
    duration_ms: float
    values: dict[str, str] | None = None
    screenshot: File | None = None


class Event(Answer):
    id: int | None
    event: str
    data: Json


class Snapshot(Answer):
    url: str
    title: str
    text: str


class Acted(Answer):
    results: list[ActionResult]
    snapshot: Snapshot | None = None


class SessionInfo(Answer):
    id: str
    status: str
    expires_at: datetime
    cdp_url: str | None = None


class Message(Answer):
    role: str
    content: str
    run_id: str


class JobCounts(Answer):
    total: int
    queued: int
    running: int
    succeeded: int
    failed: int
    stopped: int


class Job(Answer):
    id: str
    status: str
    task: str | None
    counts: JobCounts
    usage: Usage
    error: Failure | None
    notes: list[str] = []
    resumes_at: str | None = None
    file_name: str | None = None
    dry_run: bool = False
    skipped: int = 0


class JobPreview(Answer):
    total: int
    skipped: int
    columns: list[Json]
    missing: list[str]
    rows: list[Json]
    encoding: str | None
    sheet: str | None
    sheets: list[str]
    model: str | None
    recipe_id: str | None
    notes: list[str]
    error: Failure | None


class JobItem(Answer):
    index: int
    vars: Json
    run_id: str | None
    status: str
    committed: bool
    refused: bool = False
    row: int | None = None
    arrived: str | None = None
    marked: bool = False
    waiting: Waiting | None = None
    result: Any = None
    error: Failure | None
    files: list[File]


class RecordedStep(Answer):
    id: str
    type: str
    text: str
    var: str | None
    value: str | None
    secret: bool
    optional: bool
    signs_in: bool
    row: list[str]
    columns: list[str]
    column_keys: dict[str, str]
    write: str | None
    problem: str | None


class RecordingState(Answer):
    session_id: str
    url: str | None
    steps: list[RecordedStep]
    vars: dict[str, str]
    secrets: list[str]
    pointing: str | None
    closed: bool
    mends: Json | None
    started_at: datetime


class RecordedRecipe(Answer):
    id: str
    version: int
    origin: str
    task: str
    url: str | None = None
    vars: list[str]
    secrets: dict[str, list[str]]
    steps: list[Json]
    sign_in: Json | None = None
    notes: list[str]
