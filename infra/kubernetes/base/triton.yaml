apiVersion: v1
kind: Service
metadata:
  name: triton
spec:
  selector: {app: triton}
  ports:
    - {name: grpc, port: 8001, appProtocol: grpc}
    - {name: metrics, port: 8002}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: triton
spec:
  selector:
    matchLabels: {app: triton}
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  template:
    metadata:
      labels: {app: triton}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8002"}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      nodeSelector: {kubernetes.io/arch: amd64}
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      terminationGracePeriodSeconds: 70
      containers:
        - name: triton
          image: evcoref-triton
          env:
            - name: EVCOREF_THREADS
              valueFrom:
                resourceFieldRef: {resource: requests.cpu}
          ports:
            - {name: grpc, containerPort: 8001}
            - {name: metrics, containerPort: 8002}
          startupProbe:
            tcpSocket: {port: grpc}
            failureThreshold: 60
          readinessProbe:
            exec:
              command: [python3, infra/replica.py, ready]
            periodSeconds: 15
            timeoutSeconds: 15
          # `evcoref serve` restarts a dead model itself, and ends if Triton does.
          livenessProbe:
            grpc: {port: 8001}
            periodSeconds: 30
            timeoutSeconds: 10
            failureThreshold: 10
          # Requests finish while the Service forgets this pod.
          lifecycle:
            preStop:
              exec:
                command: [sleep, "30"]
          resources:
            requests: {cpu: "2", memory: 3Gi}
            limits: {memory: 6Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: models, mountPath: /models}
            - {name: shared-memory, mountPath: /dev/shm}
        # Each replica has a repository of its own, into which this pulls the live version.
        - name: follower
          image: evcoref-triton
          command: [python3, infra/replica.py, follow]
          envFrom:
            - configMapRef: {name: storage}
            - secretRef: {name: s3-reader}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts: [{name: models, mountPath: /models}]
      volumes:
        - name: models
          emptyDir: {}
        - name: shared-memory
          emptyDir: {medium: Memory, sizeLimit: 1Gi}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: triton
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: triton}
  minReplicas: 2
  maxReplicas: 8
  metrics:
    - type: ContainerResource
      containerResource:
        name: cpu
        container: triton
        target: {type: Utilization, averageUtilization: 70}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: triton
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app: triton}
