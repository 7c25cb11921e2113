apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: feeder
spec:
  replicas: 1
  selector:
    matchLabels: {app: feeder}
  template:
    metadata:
      labels: {app: feeder}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      # A first process that reaps orphans, and lets SIGTERM end the others.
      shareProcessNamespace: true
      containers:
        - name: feeder
          image: evcoref-worker
          args: [python, -m, flows.feeding, --serve, --settings, /etc/evcoref/feeding.yaml]
          envFrom:
            - secretRef: {name: s3-reader}
          env:
            - name: PGPASSWORD
              valueFrom:
                secretKeyRef: {name: postgres, key: password}
            - {name: PREFECT_API_URL, value: "http://prefect:4200/api"}
            - name: PREFECT_API_AUTH_STRING
              valueFrom:
                secretKeyRef: {name: prefect, key: login}
            # The libraries would count the node's cores.
            - name: EVCOREF_THREADS
              valueFrom: &cores
                resourceFieldRef: {resource: requests.cpu}
            - name: OMP_NUM_THREADS
              valueFrom: *cores
          resources:
            requests: {cpu: "2", memory: 2Gi}
            limits: {memory: 6Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: state, mountPath: /state}
            - {name: feeding, mountPath: /etc/evcoref}
      volumes:
        - name: feeding
          configMap: {name: feeding}
  volumeClaimTemplates:
    - metadata: {name: state}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
