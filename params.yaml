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
  linker: {}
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

# Whole, dated English news articles, from five sources. With data/ empty it downloads them. A
# corpus folder of yours holds ecbplus/, gvc/, meantime/ and wikinews/.
news:
  ingest:
    sources:
    - name: ecbplus
      format: ecbplus
      path: ecbplus
      weight: 1.5
      arguments: none  # It links no entity to an event, and the next two sources do.
    # Whole train and dev articles of ECB+, model-labelled around their gold labels.
    - name: ecbplus-whole
      format: ecbplus
      path: ecbplus
      labels: labels/ecbplus.jsonl
      prefix: whole/
      triggers: all
      links: collection
      arguments: linked
      types: ecbplus
    # Model-labelled.
    - name: wikinews
      format: wikinews
      path: wikinews
      labels: labels/wikinews.jsonl
      triggers: all
      links: collection
      arguments: linked
    # Model-written and model-labelled: running stories, whose like events must be told apart.
    - name: series
      format: markup
      path: labels/series
      in_project: true
      triggers: all
      links: collection
      arguments: none
      types: none
    # Only the words about a shooting are labelled.
    - name: gvc
      format: gvc
      path: gvc
      weight: 1.5
      triggers: some
      links: collection
    - name: meantime
      format: meantime
      path: meantime
      triggers: all
      links: document
  validation: {}
  encoder:
    model: sentence-transformers/paraphrase-mpnet-base-v2
    epochs: 4
    batch_size: 10
    batch_tokens: 1000
    held_out: 0.2
    argument_confidence: 0.72
    dev_documents: 12
    learning_rate: 0.00005
    head_learning_rate: 0.001
    frozen_layers: 3
    word_dropout: 0.1
    label_smoothing: 0.05
    head_steps: 1000
    pair_weight: 2
    circle_weight: 0.03
    seed: 42
  linker:
    wrong_link_cost: 3
  arguments:
    extractor: encoder
  undersample:
    strategy: corefnm
    k: 3
  judge:  # None.
  evaluate:
    clustering: average
    precision: int8  # Trying each precision on all of dev would add a quarter of an hour.

# ECB+, within and across documents, with the encoder alone.
ecbplus:
  ingest:
    sources:
    - format: ecbplus
  validation: {}
  encoder:
    model: sentence-transformers/paraphrase-mpnet-base-v2
    epochs: 6
    batch_size: 10
    learning_rate: 0.00005
    head_learning_rate: 0.001
    frozen_layers: 1
    word_dropout: 0.1
    label_smoothing: 0.05
    head_steps: 1000
    pair_weight: 2
    circle_weight: 0.03
    seed: 42
  linker: {}
  arguments:
    extractor: encoder
  undersample:
    strategy: corefnm
    k: 3
  judge:  # None.
  evaluate:
    clustering: average

# ECB+ at its most accurate: the same encoder, and a judge for the pairs that it is unsure of.
ecbplus-best:
  ingest:
    sources:
    - format: ecbplus
  validation: {}
  encoder:
    model: sentence-transformers/paraphrase-mpnet-base-v2
    epochs: 6
    batch_size: 10
    learning_rate: 0.00005
    head_learning_rate: 0.001
    frozen_layers: 1
    word_dropout: 0.1
    label_smoothing: 0.05
    head_steps: 1000
    pair_weight: 2
    circle_weight: 0.03
    seed: 42
  linker: {}
  arguments:
    extractor: encoder
  undersample:
    strategy: uncertain
    k: 5
    scope: collection
  judge:
    model: cross-encoder/stsb-roberta-base
    epochs: 1
    batch_size: 16
    learning_rate: 0.00003
    head_learning_rate: 0.0003
    frozen_layers: 6
    seed: 42
    prompt:
      kind: pairwise
      max_length: 72
  evaluate:
    clustering: average
    judged: uncertain
    budget: 1
    judge_weight: 0.3

# English and Dutch in one encoder: ECB+, and the Dutch triggers of the CLIN26 shared task. The
# corpus folder holds ecbplus/ and clin26/event_detection/.
multilingual:
  ingest:
    sources:
    - format: ecbplus
      path: ecbplus
    - format: conll
      path: clin26/event_detection
      options:
        language: nl
  validation: {}
  encoder:
    model: sentence-transformers/paraphrase-multilingual-mpnet-base-v2
    epochs: 3
    trigger_repeats: 3
    batch_size: 8
    learning_rate: 0.0001
    head_learning_rate: 0.001
    frozen_layers: 6
    word_dropout: 0.1
    label_smoothing: 0.05
    head_steps: 1000
    pair_weight: 2
    circle_weight: 0.01
    seed: 42
  linker: {}
  arguments:
    extractor: encoder
  undersample:
    strategy: corefnm
    k: 3
  judge:  # None.
  evaluate:
    clustering: average

# CorefPrompt as published: TAC KBP from your LDC releases. It needs a GPU.
kbp:
  ingest:
    sources:
    - format: kbp
      options:
        dev_ids: dev_ids.txt
  validation: {}
  encoder:
    model: allenai/longformer-large-4096
    window: 4096
    packed: true
    epochs: 30
    batch_size: 1
    learning_rate: 0.00001
    warmup: 0
    adam_beta2: 0.98
    max_grad_norm:  # No clipping.
    freeze_embeddings: false
    circle_weight: 1
    pair_weight: 1
    seed: 42
  linker: {}
  arguments:
    # For the paper's own: `omnievent` with omnievent.model, or `stored`. See docs/arguments.md.
    extractor: encoder
  undersample:
    strategy: corefnm
    k: 3
  judge:
    model: FacebookAI/roberta-large
    epochs: 10
    batch_size: 4
    learning_rate: 0.00001
    head_learning_rate: 0.00001
    warmup: 0
    weight_decay: 0.01
    adam_beta2: 0.98
    max_grad_norm:  # No clipping.
    freeze_embeddings: false
    attention_dropout: true
    dev_pairs:  # All.
    seed: 42
    types:
    - arrestjail
    - artifact
    - attack
    - broadcast
    - contact
    - correspondence
    - demonstrate
    - die
    - elect
    - endposition
    - injure
    - meet
    - startposition
    - transaction
    - transfermoney
    - transferownership
    - transportartifact
    - transportperson
    prompt:
      kind: corefprompt
      max_length: 512
  evaluate:
    scopes: [document]
    judged: all
    clustering: greedy
    threshold: 0.5
    triggers: [gold, encoder]
    match: start
    backend: torch

# CorefPrompt's procedure at a size for two cores: ECB+ within documents, small models.
ecbplus-judge:
  ingest:
    sources:
    - format: ecbplus
  validation: {}
  encoder:
    model: sentence-transformers/all-MiniLM-L6-v2
    epochs: 3
    batch_size: 8
    learning_rate: 0.0001
    seed: 42
  linker: {}
  arguments:
    extractor: encoder
  undersample:
    strategy: corefnm
    k: 3
  judge:
    model: distilbert/distilroberta-base
    epochs: 1
    max_steps: 200
    batch_size: 8
    learning_rate: 0.00005
    head_learning_rate: 0.0003
    dev_pairs: 200
    seed: 42
    prompt:
      kind: corefprompt
      max_length: 176
  evaluate:
    scopes: [document]
    judged: all
    clustering: greedy
    triggers: [gold]
    documents: 70
    precision: int8-fine

# The Dutch discourse model as published, on a WebAnno or INCEpTION export such as ENCORE's.
encore:
  ingest:
    sources:
    - format: webanno
      options:
        event_layer: Eventclauses
        coreference_layer: Eventscoreference
        id_feature: eventId
        type_feature: type
        argument_feature: arguments
        structure_layer: Structure
        location_feature: location
        language: nl
  validation: {}
  encoder:
    model: GroNLP/bert-base-dutch-cased
    epochs: 3
    batch_size: 8
    learning_rate: 0.00003
    seed: 42
  linker: {}
  arguments:
    extractor: none
  undersample:
    strategy: none
    scope: collection
  judge:
    model: GroNLP/bert-base-dutch-cased
    epochs: 3
    batch_size: 32
    learning_rate: 0.00002
    head_learning_rate: 0.001
    dev_pairs: 20000
    seed: 42
    prompt:
      kind: discourse
      max_length: 128
      structure: [paragraph, subsection, document]
  evaluate:
    scopes: [document, collection]
    judged: all
    clustering: average
    triggers: [gold]
    backend: torch
