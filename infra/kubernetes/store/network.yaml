apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: prefect-for-feeder
spec:
  podSelector:
    matchLabels: {app: prefect}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app: feeder}
      ports: [{port: 4200}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: postgres
spec:
  podSelector:
    matchLabels: {app: postgres}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app: feeder}
        - namespaceSelector:
            matchLabels: {evcoref/store: "true"}
      ports: [{port: 5432}]
