"""An offline, hands-free referee for the party game Codenames."""

import os

# Otherwise onnxruntime keeps an identifier and reports to its makers, from the moment that it is imported.
# This runs before any of our modules can import it, and the voice's process inherits it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
