# docs/parameters.md explains every key, and the defaults of those that a profile leaves out.

# The section below that `dvc repro` runs.
profile: sample
# Your corpus file or folder. While data/ is empty, a profile uses its own corpus if it has one.
corpus: data

# The bundled, model-written corpus. It shows that the pipeline runs; its scores mean nothing.
sample:
  ingest:
    sources:
    - format: markup
  validation:
    linked_share: [0.05, 0.98]
    largest_chain_share: 0.5
  encoder:
    model: sentence-transformers/all-MiniLM-L6-v2
    epochs: 12
    batch_size: 4
    learning_rate: 0.0001
    head_learning_rate: 0.002
    seed: 42
  arguments:
    extractor: encoder
  undersample:
    strategy: corefnm
    k: 3
  judge:
    model: distilbert/distilroberta-base
    epochs: 1
    batch_size: 4
    learning_rate: 0.00003
    seed: 42
    prompt:
      kind: corefprompt
      max_length: 192
  evaluate:
    clustering: average
    judged: uncertain
    budget: 0.5

# ECB+, within and across documents, with the encoder alone.
ecbplus:
  ingest:
    sources:
    - format: ecbplus
  validation: {}
  encoder:
    model: sentence-transformers/all-mpnet-base-v2
    epochs: 3
    batch_size: 10
    learning_rate: 0.00003
    head_learning_rate: 0.001
    head_steps: 1000
    seed: 42
  arguments:
    extractor: encoder
  undersample:
    strategy: corefnm
    k: 3
  judge: null
  evaluate:
    clustering: average
