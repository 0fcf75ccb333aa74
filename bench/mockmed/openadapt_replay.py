"""Teaches openadapt-flow its own MockMed demonstration, then replays it once for each line on stdin.

openadapt_replay.py URL CHROME FOLDER SPEED. A line is the note to write; the answer is a line of JSON.
"""

# The peer is installed only where this runs, and must be kept offline before the rest of it is imported.
# mypy: disable-error-code="import-not-found"
# ruff: noqa: E402

import json
import sys
import time
from pathlib import Path

from openadapt_flow import _browser_setup, no_outbound

no_outbound.enforce()
url, chrome, folder, speed = sys.argv[1:]
# It has no setting for a browser's path, and would otherwise download one.
_browser_setup.launch_chromium = lambda chromium, headless: chromium.launch(headless=headless, executable_path=chrome)

from openadapt_flow.backends.playwright_backend import PlaywrightBackend, shared_browser
from openadapt_flow.compiler import compile_recording
from openadapt_flow.demo_driver import record_triage_demo
from openadapt_flow.ir import Workflow
from openadapt_flow.runtime import Replayer
from openadapt_flow.runtime.speed import apply_speed_profile

apply_speed_profile(speed)
bundle = Path(folder, "bundle")


def replay(note: str, run_dir: Path) -> dict[str, object]:
    """What its own `bench` command does for one iteration, in a browser that is already running."""
    began = time.perf_counter()
    workflow = Workflow.load(bundle)
    backend, close = PlaywrightBackend.launch(url)
    report = Replayer(backend).run(workflow, params={"note": note}, bundle_dir=bundle, run_dir=run_dir)
    ms = (time.perf_counter() - began) * 1000
    close()
    return {"succeeded": report.success, "modelCalls": report.model_calls, "ms": ms}


with shared_browser():
    recording = record_triage_demo(url, Path(folder, "recording"), note_text="Knee is swollen after a fall")
    compile_recording(recording, bundle, name="triage")
    print("{}", flush=True)
    for count, line in enumerate(sys.stdin):
        print(json.dumps(replay(line.strip(), Path(folder, f"run-{count}"))), flush=True)
