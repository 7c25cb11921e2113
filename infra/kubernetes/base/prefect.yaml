apiVersion: v1
kind: Service
metadata:
  name: prefect
spec:
  selector: {app: prefect}
  ports: [{name: http, port: 4200}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: prefect
spec:
  replicas: 1  # Its database is SQLite.
  serviceName: prefect
  selector:
    matchLabels: {app: prefect}
  template:
    metadata:
      labels: {app: prefect}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: prefect
          image: evcoref-worker
          command: [prefect, server, start, --host, 0.0.0.0]
          env:
            - name: PREFECT_SERVER_API_AUTH_STRING
              valueFrom:
                secretKeyRef: {name: prefect, key: login}
            - {name: PREFECT_SERVER_API_CORS_ALLOWED_ORIGINS, value: "http://127.0.0.1:4200"}
          ports: [{name: http, containerPort: 4200}]
          startupProbe:
            httpGet: {path: /api/health, port: http}
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /api/ready, port: http}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /api/health, port: http}
            timeoutSeconds: 10
            failureThreshold: 6
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts: [{name: state, mountPath: /state}]
  volumeClaimTemplates:
    - metadata: {name: state}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 5Gi}
