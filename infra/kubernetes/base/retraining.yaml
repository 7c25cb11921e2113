# No `server`: the flow moves the registry's pointer, and each replica follows that.
source: s3://YOUR_BUCKET/annotations
registry: s3://YOUR_BUCKET/registry
dvc_remote: s3
