#!/bin/sh
# Write requirements.lock from pyproject.toml, keeping the versions that still fit. Add --upgrade for the newest.
set -eu
cd "$(dirname "$0")/.."

# Without these two lines, uv would hold every platform to the last releases that macOS has.
uv pip compile --quiet --universal --extra piper --extra dev --extra benchmark --python-version 3.11 --no-annotate \
    --custom-compile-command scripts/lock.sh --output-file requirements.lock "$@" pyproject.toml - <<END
onnxruntime>=1.24; sys_platform != 'darwin' or platform_machine != 'x86_64'
vosk>=0.3.45; sys_platform != 'darwin'
END

# pyobjc pins its own frameworks, and some pips fail on their platform_release markers under Linux.
lock=$(grep -v '^pyobjc-framework-' requirements.lock)
printf '%s\n' "$lock" >requirements.lock
