#!/bin/sh
# NVIDIA's Triton on a repository that takes rollouts, with the keys that `evcoref serve` would set.
set -eu
key=$(python3 -c 'from pathlib import Path
from evcoref.serving.keys import find_key, make_key
print(find_key(Path("/models")) or make_key(Path("/models")))')
unsendable=$(python3 -c 'from evcoref.serving.keys import UNSENDABLE_KEY; print(UNSENDABLE_KEY)')

# A staged version that cannot load must not keep the live one from starting.
exec tritonserver --model-repository=/models --disable-auto-complete-config \
    --model-control-mode=explicit --load-model='*' --exit-on-error=false --strict-readiness=false \
    --allow-http=false --allow-sagemaker=false --allow-vertex-ai=false \
    --metrics-config=summary_latencies=true \
    --grpc-restricted-protocol="model-repository:key=$key" \
    --grpc-restricted-protocol="shared-memory,trace,logging:key=$unsendable"
