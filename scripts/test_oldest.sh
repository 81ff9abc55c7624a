#!/usr/bin/env bash
# Run the tests on TensorFlow 2.19, the oldest supported. It needs Python 3.11 or 3.12.
# Usage: scripts/test_oldest.sh [ENVIRONMENT_FOLDER [PYTEST_ARGUMENT...]]
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
folder=${1:-$checkout/build/oldest}

[ -x "$folder/bin/pip" ] || python3 -m venv "$folder"
PATH=$(cd "$folder/bin" && pwd):$PATH
cd "$checkout"
python -m pip install --quiet "tensorflow==2.19.*" --editable ".[test]"
python -m pip list | grep -iE '^(tensorflow|keras|numpy) '
python -m pytest "${@:2}"
