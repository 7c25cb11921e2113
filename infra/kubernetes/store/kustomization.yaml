# Applied beside base or gpu: an event store in PostgreSQL, and the flow that feeds it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: evcoref
resources: [feeder.yaml, network.yaml, postgres.yaml]

configMapGenerator:
  - name: feeding
    files: [feeding.yaml]

images:
  - {name: evcoref-worker, newTag: 0.1.0}
