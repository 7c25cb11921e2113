store: postgresql://evcoref@postgres:5432/evcoref
source: s3://YOUR_BUCKET/articles
registry: s3://YOUR_BUCKET/registry
