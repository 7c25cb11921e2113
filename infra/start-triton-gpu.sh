#!/bin/sh
# NVIDIA's Triton on a repository that takes rollouts, guarded as `evcoref serve` would guard it.
set -eu
unsendable=$(python3 -c 'from evcoref.serving.keys import UNSENDABLE_KEY; print(UNSENDABLE_KEY)')

# Models are loaded through a socket in the repository, which only this user may open.
rm -f /models/.control
umask 077

# A staged version that cannot load must not keep the live one from starting.
exec tritonserver --model-repository=/models --disable-auto-complete-config \
    --model-control-mode=explicit --load-model='*' --exit-on-error=false --strict-readiness=false \
    --http-address=unix:/models/.control --allow-sagemaker=false --allow-vertex-ai=false \
    --metrics-address=0.0.0.0 --metrics-config=summary_latencies=true \
    --grpc-restricted-protocol="model-repository,shared-memory,trace,logging:key=$unsendable"
