"""Serves MockMed on loopback: serve.py FOLDER PORT, where FOLDER holds the package openadapt_flow."""

import importlib
import sys
import threading
import types
from pathlib import Path

folder, port = sys.argv[1:]

# An empty stand-in for the package, whose own __init__ imports dependencies that MockMed does not need.
package = types.ModuleType("openadapt_flow")
package.__path__ = [str(Path(folder, "openadapt_flow"))]
sys.modules["openadapt_flow"] = package

importlib.import_module("openadapt_flow.mockmed.fault_server").serve(int(port), host="127.0.0.1")
threading.Event().wait()
