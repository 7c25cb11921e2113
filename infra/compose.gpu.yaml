# After compose.yaml: training and Triton on an NVIDIA GPU.
x-gpu: &gpu
  resources:
    reservations:
      devices:
        - {driver: nvidia, count: 1, capabilities: [gpu]}

services:
  triton:
    build: {dockerfile: infra/images/triton-gpu.Dockerfile}
    deploy: *gpu
  worker:
    environment:
      EVCOREF_DEVICE: cuda
    deploy: *gpu

configs:
  retraining:
    content: |
      source: s3://evcoref/annotations
      registry: s3://evcoref/registry
      dvc_remote: s3
      server: {address: "triton:8001", repository: /models, device: cuda}

# A repository holds the graphs of one kind of device.
volumes:
  models:
    name: evcoref_gpu_models
