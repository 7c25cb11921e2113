# See docs/deployment.md. Put your bucket here and in retraining.yaml, and your images below.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: evcoref
resources: [namespace.yaml, network.yaml, prefect.yaml, triton.yaml, worker.yaml]

configMapGenerator:
  - name: storage
    literals:
      - EVCOREF_REGISTRY=s3://YOUR_BUCKET/registry
      - EVCOREF_DVC_REMOTE=s3://YOUR_BUCKET/dvc
  - name: retraining
    files: [retraining.yaml]

images:
  - {name: evcoref-triton, newTag: 0.1.0}
  - {name: evcoref-worker, newTag: 0.1.0}
