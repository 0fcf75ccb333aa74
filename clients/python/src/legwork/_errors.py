from typing import Any

from ._models import Failure, Run


class LegworkError(Exception):
    """What every error of this client extends."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.message)
        self.code = failure.code
        self.details = failure.details


class ApiError(LegworkError):
    """The server refused a request."""

    def __init__(self, status: int, failure: Failure) -> None:
        super().__init__(failure)
        self.status = status


class ConnectionFailed(LegworkError):
    """The server could not be reached, even after retries."""

    def __init__(self, url: str) -> None:
        super().__init__(Failure(code="connection_failed", message=f"Cannot reach Legwork at {url}. Is it running?"))


class RunError(LegworkError):
    """A run ended without succeeding. `run.committed` tells whether something may have been submitted."""

    def __init__(self, run: Run[Any], failure: Failure | None = None) -> None:
        super().__init__(failure or run.error or Failure(code="stopped", message="The run was stopped."))
        self.run = run


class ActionError(LegworkError):
    """A session's action failed; those before `index` were done, and those after it were not tried."""

    def __init__(self, index: int, failure: Failure) -> None:
        super().__init__(failure)
        self.index = index
