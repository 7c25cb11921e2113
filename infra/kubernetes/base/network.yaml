apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: closed
spec:
  podSelector: {}
  policyTypes: [Ingress]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: prefect
spec:
  podSelector:
    matchLabels: {app: prefect}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app: worker}
      ports: [{port: 4200}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: triton
spec:
  podSelector:
    matchLabels: {app: triton}
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {evcoref/client: "true"}
      ports: [{port: 8001}]
    - from:
        - namespaceSelector:
            matchLabels: {evcoref/metrics: "true"}
      ports: [{port: 8002}]
