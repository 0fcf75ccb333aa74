"""The fields of requests in snake_case, and their spelling on the wire."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypedDict

from pydantic import BaseModel

from ._models import Json

Scalar = str | int | float | bool
Vars = Mapping[str, Scalar | Sequence[Scalar | Mapping[str, Scalar]]]
Schema = type[BaseModel] | Json
#: A path, or a file's name with its content.
FileSource = str | Path | tuple[str, bytes]


class ClientCertificate(TypedDict, total=False):
    domains: Sequence[str]
    cert: str
    key: str
    pfx: str
    passphrase: str


class SessionSetup(TypedDict, total=False):
    allowed_domains: Sequence[str]
    blocked_domains: Sequence[str]
    profile: str
    viewport: Mapping[str, int]
    locale: str
    timezone: str
    user_agent: str
    client_certificates: Sequence[ClientCertificate]
    proxy: str
    idle_timeout_ms: int


class SessionRequest(SessionSetup, total=False):
    browser: Mapping[str, str]
    cdp: bool


class Secret(TypedDict, total=False):
    value: str
    totp: str
    username: str
    domains: Sequence[str]


class Limits(TypedDict, total=False):
    steps: int
    model_calls: int
    tokens: int
    timeout_ms: int


class _ConfirmOptions(TypedDict, total=False):
    task: str
    once: bool


class Confirm(_ConfirmOptions):
    url: str
    shows: Sequence[str]


class SignIn(TypedDict, total=False):
    """Either `url` with `task` or `actions`, or `recipe`."""

    url: str
    task: str
    actions: Sequence[Json]
    recipe: str


class MendedItem(TypedDict, total=False):
    index: int
    vars: Vars
    force: bool


class RunFields(TypedDict, total=False):
    recipe: str
    actions: Sequence[Json]
    url: str
    session_id: str
    session: SessionSetup
    vars: Vars
    secrets: Mapping[str, Secret]
    files: Sequence[str]
    downloads: Literal["allow", "deny"]
    forbid: Sequence[Literal["submit", "download"]]
    confirm: Confirm
    sign_in: SignIn
    dry_run: bool
    screenshots: Literal["off", "failures", "key", "all"]
    mode: Literal["auto", "vision", "bridge"]
    workspace: bool
    learn: bool
    limits: Limits
    approve: Literal["never", "submits", "all"]
    webhook: str


class JobFields(RunFields, total=False):
    concurrency: int
    retries: int
    max_failures: int
    per_minute: float
    isolate: bool
    date_order: Literal["dmy", "mdy"]
    sheet: str
    encoding: str
    columns: Mapping[str, str]
    resend: bool


class FinishFields(TypedDict, total=False):
    vars: Mapping[str, Scalar]
    steps: Sequence[Json]
    url: str
    schema: Schema
    confirm: Confirm
    changes: bool


#: The fields whose keys are the API's own. Keys of `vars`, `secrets`, `items` and `schema` are the user's.
_NESTED = {"actions", "limits", "session"}


def wire(fields: Mapping[str, Any]) -> Json:
    """The fields in camelCase, without those that are None."""
    return {
        re.sub(r"_(\w)", lambda match: match[1].upper(), name): _wire_value(name, value)
        for name, value in fields.items()
        if value is not None
    }


def _wire_value(name: str, value: Any) -> Any:
    if name == "schema" and isinstance(value, type) and issubclass(value, BaseModel):
        return value.model_json_schema()
    if name not in _NESTED:
        return value
    return wire(value) if isinstance(value, Mapping) else [wire(entry) for entry in value]


def named_bytes(source: FileSource) -> tuple[str, bytes]:
    return source if isinstance(source, tuple) else (Path(source).name, Path(source).read_bytes())
