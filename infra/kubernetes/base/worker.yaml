apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: worker
spec:
  replicas: 1  # One run at a time, on one volume.
  selector:
    matchLabels: {app: worker}
  template:
    metadata:
      labels: {app: worker}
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
        - name: worker
          image: evcoref-worker
          envFrom:
            - configMapRef: {name: storage}
            - secretRef: {name: s3-writer}
          env:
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
            requests: {cpu: "4", memory: 12Gi}
            limits: {memory: 16Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: state, mountPath: /state}
            - {name: retraining, mountPath: /etc/evcoref}
      volumes:
        - name: retraining
          configMap: {name: retraining}
  volumeClaimTemplates:
    - metadata: {name: state}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 100Gi}
