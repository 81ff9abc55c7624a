#!/usr/bin/env bash
# Create environment.yml with micromamba, and run the lessons in it.
# Usage: scripts/test_conda.sh [ENVIRONMENT_FOLDER [PYTEST_ARGUMENT...]]
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
folder=${1:-$checkout/build/conda}
[[ $folder == /* ]] || folder=$PWD/$folder
[ $# -gt 1 ] || set -- "$folder" notebooks

cd "$checkout"
if [ -d "$folder/conda-meta" ]; then
  # It may have been made from another checkout, or before a dependency was added.
  "$folder/bin/python" -m pip install --quiet --editable .
else
  micromamba create --yes --prefix "$folder" --file environment.yml
fi
"$folder/bin/python" -m pip list | grep -iE '^(tensorflow|keras|numpy) '
micromamba run --prefix "$folder" python -m pytest "${@:2}"
