# docs/retraining.md explains every key. Credentials belong in the environment, never here.
cron: 0 3 * * *
timezone: UTC

# Where annotations arrive: a folder or s3://BUCKET/PREFIX. Without one, the corpus is used as it is.
source:
registry: registry
# A remote of `dvc remote list`, to which each run's outputs are pushed.
dvc_remote:

# A running `evcoref serve --repository DIR`. Without one, only the registry's pointer moves.
server:
#  address: 127.0.0.1:8001
#  repository: /srv/evcoref/models

gate:
  confidence: 0.9
  tolerance: 1.0
  stories: 4
drift:
  distance: 0.5
  lost: 0.2
  from_mentions: 200
