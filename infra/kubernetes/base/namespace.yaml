apiVersion: v1
kind: Namespace
metadata:
  name: evcoref
  labels:
    pod-security.kubernetes.io/enforce: restricted
