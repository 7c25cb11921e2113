apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: evcoref
resources: [../base]
patches:
  - path: triton.yaml
  - path: worker.yaml

images:
  - {name: evcoref-triton-gpu, newTag: 0.1.0}
  - {name: evcoref-worker, newTag: 0.1.0}
