"""The client of Legwork, a browser agent that you host."""

from ._client import AsyncLegwork, Legwork
from ._errors import ActionError, ApiError, ConnectionFailed, LegworkError, RunError
from ._models import (
    Acted,
    Event,
    File,
    Job,
    JobItem,
    JobPreview,
    Page,
    RecordedRecipe,
    RecordingState,
    Run,
    Snapshot,
    Step,
)
from ._sessions import AsyncSession, Session

__all__ = [
    "Acted",
    "ActionError",
    "ApiError",
    "AsyncLegwork",
    "AsyncSession",
    "ConnectionFailed",
    "Event",
    "File",
    "Job",
    "JobItem",
    "JobPreview",
    "Legwork",
    "LegworkError",
    "Page",
    "RecordedRecipe",
    "RecordingState",
    "Run",
    "RunError",
    "Session",
    "Snapshot",
    "Step",
]
