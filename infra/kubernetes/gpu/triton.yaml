apiVersion: apps/v1
kind: Deployment
metadata:
  name: triton
spec:
  template:
    spec:
      containers:
        - name: triton
          image: evcoref-triton-gpu
          # Nothing in NVIDIA's container restarts a dead model. The probe waits its turn in the queue.
          livenessProbe:
            grpc: null
            exec:
              command: [python3, infra/replica.py, alive]
            timeoutSeconds: 300
            failureThreshold: 3
          resources:
            requests: {cpu: "4", memory: 8Gi}
            limits: {memory: 16Gi, nvidia.com/gpu: 1}
        # Making FP16 graphs takes the training libraries, and memory for several copies.
        - name: follower
          image: evcoref-worker
          env:
            - {name: EVCOREF_DEVICE, value: cuda}
          resources:
            limits: {memory: 8Gi}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: triton
spec:
  minReplicas: 1
  maxReplicas: 4
  # A GPU's load does not show in the CPU's. This needs Prometheus and its adapter.
  metrics:
    - type: Pods
      pods:
        metric: {name: nv_inference_pending_request_count}
        target: {type: AverageValue, averageValue: "4"}
