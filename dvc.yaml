# The corpus and the bundle persist, and are replaced only once their stage has succeeded: bad data
# leaves the last good ones whole. The stages between do not persist, so that DVC's run cache can
# restore them when a parameter goes back to an earlier value.
vars:
  - python: PATH=.venv/bin:$PATH python
  - processes: 1

stages:
  ingest:
    cmd: ${python} -m stages.ingest
    deps:
      - ${corpus}
      - labels
      - src/evcoref/config.py
      - src/evcoref/corpora
      - src/evcoref/schema/document.py
      - src/evcoref/schema/label_scheme.py
      - src/evcoref/text/dates.py
      - src/evcoref/text/language.py
      - src/evcoref/pipeline/ingest.py
      - src/evcoref/text/structure.py
    params:
      - ${profile}.ingest
    outs:
      - artifacts/corpus.jsonl: {persist: true}

  validate:
    cmd: ${python} -m stages.validate
    deps:
      - artifacts/corpus.jsonl
      - src/evcoref/linking/gold.py
      - src/evcoref/config.py
      - src/evcoref/pipeline/validate.py
      - src/evcoref/schema/label_scheme.py
      - src/evcoref/validation
    params:
      - ${profile}.validation
    outs:
      - artifacts/validation: {persist: true}
      - artifacts/metrics/validate.json: {persist: true}

  train_encoder:
    cmd: ${python} -m stages.train_encoder --processes ${processes}
    deps:
      - artifacts/corpus.jsonl
      - artifacts/metrics/validate.json
      - src/evcoref/arguments
      - src/evcoref/config.py
      - src/evcoref/evaluation/tuning.py
      - src/evcoref/encoder
      - src/evcoref/judges
      - src/evcoref/linking
      - src/evcoref/text
      - src/evcoref/pipeline/encoder.py
      - src/evcoref/runtime
      - src/evcoref/training
    params:
      - ${profile}.encoder
    outs:
      - artifacts/encoder
      - artifacts/curves/encoder

  arguments:
    cmd: ${python} -m stages.arguments
    deps:
      - ${corpus}
      - artifacts/corpus.jsonl
      - artifacts/encoder
      - src/evcoref/arguments
      - src/evcoref/config.py
      - src/evcoref/encoder
      - src/evcoref/judges
      - src/evcoref/linking
      - src/evcoref/text
      - src/evcoref/pipeline/arguments.py
      - src/evcoref/pipeline/omnievent.py
      - src/evcoref/runtime
      - src/evcoref/training
    params:
      - ${profile}.arguments
    outs:
      - artifacts/arguments.jsonl
      - artifacts/stored_triggers.jsonl
      - artifacts/metrics/arguments.json

  undersample:
    cmd: ${python} -m stages.undersample
    deps:
      - artifacts/corpus.jsonl
      - artifacts/encoder
      - src/evcoref/config.py
      - src/evcoref/encoder
      - src/evcoref/judges
      - src/evcoref/linking
      - src/evcoref/text
      - src/evcoref/pipeline/undersample.py
      - src/evcoref/runtime
    params:
      - ${profile}.undersample
    outs:
      - artifacts/pairs
      - artifacts/metrics/undersample.json

  train_judge:
    cmd: ${python} -m stages.train_judge --processes ${processes}
    deps:
      - artifacts/arguments.jsonl
      - artifacts/pairs
      - src/evcoref/config.py
      - src/evcoref/encoder
      - src/evcoref/judges
      - src/evcoref/linking
      - src/evcoref/text
      - src/evcoref/pipeline/judge.py
      - src/evcoref/runtime
      - src/evcoref/training
    params:
      - ${profile}.judge
      - ${profile}.arguments.extractor
    outs:
      - artifacts/judge
      - artifacts/curves/judge

  export_graphs:
    cmd: ${python} -m stages.export_graphs
    deps:
      - artifacts/encoder
      - artifacts/judge
      - src/evcoref/export
      - src/evcoref/encoder
      - src/evcoref/judges
      - src/evcoref/linking
      - src/evcoref/text
      - src/evcoref/pipeline/graphs.py
    outs:
      - artifacts/graphs
      - artifacts/metrics/export_graphs.json

  evaluate:
    cmd: ${python} -m stages.evaluate
    deps:
      - artifacts/arguments.jsonl
      - artifacts/stored_triggers.jsonl
      - artifacts/encoder
      - artifacts/judge
      - artifacts/graphs
      - src/evcoref/config.py
      - src/evcoref/evaluation
      - src/evcoref/encoder
      - src/evcoref/judges
      - src/evcoref/linking
      - src/evcoref/text
      - src/evcoref/metrics
      - src/evcoref/pipeline/evaluate.py
      - src/evcoref/runtime
    params:
      - ${profile}.evaluate
      - ${profile}.arguments.extractor
    outs:
      - artifacts/evaluation
      - artifacts/metrics/evaluate.json

  report:
    cmd: ${python} -m stages.report
    deps:
      - artifacts/corpus.jsonl
      - artifacts/metrics/validate.json
      - artifacts/arguments.jsonl
      - artifacts/evaluation
      - src/evcoref/pipeline/report.py
      - src/evcoref/report
    params:
      - ${profile}
    outs:
      - artifacts/report

  export:
    cmd: ${python} -m stages.export
    deps:
      - artifacts/corpus.jsonl
      - artifacts/metrics/validate.json
      - artifacts/encoder
      - artifacts/judge
      - artifacts/graphs
      - artifacts/evaluation
      - artifacts/report/MODEL_CARD.md
      - src/evcoref/runtime/bundle
      - src/evcoref/export/half.py
      - src/evcoref/pipeline/export.py
      - src/evcoref/serving
    params:
      - ${profile}
    outs:
      - artifacts/model: {persist: true}
      - artifacts/gpu_repository: {persist: true, cache: false}
      - model_repository: {persist: true, cache: false}

params:
  - params.yaml

metrics:
  - artifacts/metrics/evaluate.json

plots:
  - artifacts/curves:
      x: step
  - artifacts/evaluation/thresholds.json:
      title: CoNLL F1 on dev, by threshold
      x: threshold
      y: [document, collection]
  - artifacts/evaluation/by_metric.json:
      title: F1 on test, the model beside the same-lemma baseline
      template: bar_horizontal
      x: f1
      y: score
