#!/bin/sh
# start-worker.sh PROJECT COMMAND...
# DVC works beside its code, and its outputs and checkpoints must outlast the container. So the
# image's code replaces that in PROJECT, a folder on a volume, and COMMAND runs there.
set -eu
image=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "$1/.dvc" "$1/data"
cd "$1"
shift
if [ "$(pwd -P)" = "$(cd "$image" && pwd -P)" ]; then
    echo "PROJECT is the code's own folder. Name another." >&2
    exit 2
fi

for name in src stages flows labels dvc.yaml params.yaml .dvcignore .dvc/config; do
    rm -rf "$name"
    cp -R "$image/$name" "$name"
done
dvc config --local core.no_scm true
if [ -n "${EVCOREF_DVC_REMOTE:-}" ]; then
    dvc remote add --local --force s3 "$EVCOREF_DVC_REMOTE"
fi
exec "$@"
