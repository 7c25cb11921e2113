# `python -m stages.write_dvc` writes `stages` from the table in src/evcoref/pipeline/stages.py and
# from each stage's imports. The rest of this file is edited by hand.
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
    - src/evcoref/corpora/__init__.py
    - src/evcoref/corpora/articles.py
    - src/evcoref/corpora/conll.py
    - src/evcoref/corpora/conll_columns.py
    - src/evcoref/corpora/conll_labels.py
    - src/evcoref/corpora/conll_writer.py
    - src/evcoref/corpora/corefprompt.py
    - src/evcoref/corpora/detokenize.py
    - src/evcoref/corpora/download.py
    - src/evcoref/corpora/ecbplus.py
    - src/evcoref/corpora/gvc.py
    - src/evcoref/corpora/jsonl.py
    - src/evcoref/corpora/kbp.py
    - src/evcoref/corpora/ldc_markup.py
    - src/evcoref/corpora/ldc_source.py
    - src/evcoref/corpora/ldc_types.py
    - src/evcoref/corpora/markup.py
    - src/evcoref/corpora/maven_ere.py
    - src/evcoref/corpora/meantime.py
    - src/evcoref/corpora/published_csv.py
    - src/evcoref/corpora/rich_ere.py
    - src/evcoref/corpora/sample
    - src/evcoref/corpora/source_map.py
    - src/evcoref/corpora/source_schemes.py
    - src/evcoref/corpora/split_names.py
    - src/evcoref/corpora/splits.py
    - src/evcoref/corpora/standoff.py
    - src/evcoref/corpora/tbf.py
    - src/evcoref/corpora/tbf_spans.py
    - src/evcoref/corpora/tbf_syntax.py
    - src/evcoref/corpora/ucdcr
    - src/evcoref/corpora/webanno
    - src/evcoref/corpora/wikinews.py
    - src/evcoref/errors.py
    - src/evcoref/files.py
    - src/evcoref/linking/clustering.py
    - src/evcoref/linking/gold.py
    - src/evcoref/pipeline/ingest.py
    - src/evcoref/pipeline/workspace.py
    - src/evcoref/schema/document.py
    - src/evcoref/schema/label_scheme.py
    - src/evcoref/text/dates.py
    - src/evcoref/text/dutch.py
    - src/evcoref/text/language.py
    - src/evcoref/text/structure.py
    - src/evcoref/text/words.py
    - stages/__init__.py
    - stages/ingest.py
    params:
    - ${profile}.ingest
    outs:
    - artifacts/corpus.jsonl:
        persist: true
  check_judge:
    cmd: ${python} -m stages.check_judge
    deps:
    - src/evcoref/config.py
    - src/evcoref/corpora/jsonl.py
    - src/evcoref/errors.py
    - src/evcoref/files.py
    - src/evcoref/judges/registry.py
    - src/evcoref/pipeline/check_judge.py
    - src/evcoref/pipeline/workspace.py
    - src/evcoref/schema/document.py
    - src/evcoref/schema/label_scheme.py
    - stages/__init__.py
    - stages/check_judge.py
    params:
    - ${profile}.judge
    outs:
    - artifacts/has_judge.json
  validate:
    cmd: ${python} -m stages.validate
    deps:
    - artifacts/corpus.jsonl
    - src/evcoref/arguments/roles.py
    - src/evcoref/config.py
    - src/evcoref/corpora/jsonl.py
    - src/evcoref/errors.py
    - src/evcoref/files.py
    - src/evcoref/pipeline/validate.py
    - src/evcoref/pipeline/workspace.py
    - src/evcoref/schema/document.py
    - src/evcoref/schema/label_scheme.py
    - src/evcoref/validation/check.py
    - src/evcoref/validation/report.py
    - src/evcoref/validation/run.py
    - src/evcoref/validation/suites.py
    - src/evcoref/validation/tables.py
    - stages/__init__.py
    - stages/validate.py
    params:
    - ${profile}.validation
    outs:
    - artifacts/validation:
        persist: true
    - artifacts/metrics/validate.json:
        persist: true
  train_encoder:
    cmd: ${python} -m stages.train_encoder --processes ${processes}
    deps:
    - artifacts/corpus.jsonl
    - artifacts/metrics/validate.json
    - src/evcoref/arguments/roles.py
    - src/evcoref/config.py
    - src/evcoref/corpora/jsonl.py
    - src/evcoref/encoder
    - src/evcoref/errors.py
    - src/evcoref/evaluation/tuning.py
    - src/evcoref/files.py
    - src/evcoref/linking/clustering.py
    - src/evcoref/linking/gold.py
    - src/evcoref/linking/groups.py
    - src/evcoref/linking/lexical.py
    - src/evcoref/linking/neighbours.py
    - src/evcoref/linking/pair_features.py
    - src/evcoref/linking/rivals.py
    - src/evcoref/linking/stories.py
    - src/evcoref/linking/support.py
    - src/evcoref/metrics
    - src/evcoref/pipeline/encoder.py
    - src/evcoref/pipeline/workspace.py
    - src/evcoref/runtime/backend.py
    - src/evcoref/runtime/bundle
    - src/evcoref/runtime/lanes.py
    - src/evcoref/runtime/spool.py
    - src/evcoref/schema/document.py
    - src/evcoref/schema/label_scheme.py
    - src/evcoref/text/cleaning
    - src/evcoref/text/discourse_positions.py
    - src/evcoref/text/dutch.py
    - src/evcoref/text/language.py
    - src/evcoref/text/sentences.py
    - src/evcoref/text/structure.py
    - src/evcoref/text/tokens.py
    - src/evcoref/text/words.py
    - src/evcoref/training/checkpoints.py
    - src/evcoref/training/curves.py
    - src/evcoref/training/loop.py
    - src/evcoref/training/losses.py
    - src/evcoref/training/position_embeddings.py
    - src/evcoref/training/pretrained.py
    - src/evcoref/training/processes.py
    - src/evcoref/training/torch_backend.py
    - stages/__init__.py
    - stages/train_encoder.py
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
    - artifacts/has_judge.json
    - artifacts/encoder
    - src/evcoref/arguments
    - src/evcoref/config.py
    - src/evcoref/corpora/__init__.py
    - src/evcoref/corpora/articles.py
    - src/evcoref/corpora/conll.py
    - src/evcoref/corpora/conll_columns.py
    - src/evcoref/corpora/conll_labels.py
    - src/evcoref/corpora/conll_writer.py
    - src/evcoref/corpora/corefprompt.py
    - src/evcoref/corpora/detokenize.py
    - src/evcoref/corpora/ecbplus.py
    - src/evcoref/corpora/gvc.py
    - src/evcoref/corpora/jsonl.py
    - src/evcoref/corpora/kbp.py
    - src/evcoref/corpora/ldc_markup.py
    - src/evcoref/corpora/ldc_source.py
    - src/evcoref/corpora/ldc_types.py
    - src/evcoref/corpora/markup.py
    - src/evcoref/corpora/maven_ere.py
    - src/evcoref/corpora/meantime.py
    - src/evcoref/corpora/published_csv.py
    - src/evcoref/corpora/rich_ere.py
    - src/evcoref/corpora/source_map.py
    - src/evcoref/corpora/split_names.py
    - src/evcoref/corpora/tbf.py
    - src/evcoref/corpora/tbf_spans.py
    - src/evcoref/corpora/tbf_syntax.py
    - src/evcoref/corpora/ucdcr
    - src/evcoref/corpora/webanno
    - src/evcoref/corpora/wikinews.py
    - src/evcoref/encoder/batching.py
    - src/evcoref/encoder/encoding.py
    - src/evcoref/encoder/mentions.py
    - src/evcoref/encoder/model.py
    - src/evcoref/encoder/pair_head.py
    - src/evcoref/encoder/tags.py
    - src/evcoref/encoder/triggers.py
    - src/evcoref/encoder/windows.py
    - src/evcoref/errors.py
    - src/evcoref/files.py
    - src/evcoref/judges/discourse/model.py
    - src/evcoref/judges/model.py
    - src/evcoref/judges/pairwise/model.py
    - src/evcoref/judges/prompt
    - src/evcoref/judges/registry.py
    - src/evcoref/judges/sides.py
    - src/evcoref/judges/weights.py
    - src/evcoref/linking/clustering.py
    - src/evcoref/linking/lexical.py
    - src/evcoref/linking/neighbours.py
    - src/evcoref/linking/pair_features.py
    - src/evcoref/linking/rivals.py
    - src/evcoref/linking/stories.py
    - src/evcoref/linking/support.py
    - src/evcoref/metrics/assignment.py
    - src/evcoref/metrics/coreference.py
    - src/evcoref/metrics/overlap.py
    - src/evcoref/pipeline/arguments.py
    - src/evcoref/pipeline/omnievent.py
    - src/evcoref/pipeline/workspace.py
    - src/evcoref/runtime/backend.py
    - src/evcoref/runtime/bundle
    - src/evcoref/runtime/lanes.py
    - src/evcoref/schema/document.py
    - src/evcoref/schema/label_scheme.py
    - src/evcoref/text
    - src/evcoref/training
    - stages/__init__.py
    - stages/arguments.py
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
    - artifacts/has_judge.json
    - artifacts/encoder
    - src/evcoref/arguments/roles.py
    - src/evcoref/config.py
    - src/evcoref/corpora/jsonl.py
    - src/evcoref/encoder/batching.py
    - src/evcoref/encoder/encoding.py
    - src/evcoref/encoder/mentions.py
    - src/evcoref/encoder/model.py
    - src/evcoref/encoder/pair_head.py
    - src/evcoref/encoder/tags.py
    - src/evcoref/encoder/triggers.py
    - src/evcoref/encoder/windows.py
    - src/evcoref/errors.py
    - src/evcoref/files.py
    - src/evcoref/judges/discourse
    - src/evcoref/judges/judging.py
    - src/evcoref/judges/model.py
    - src/evcoref/judges/pairwise
    - src/evcoref/judges/prompt
    - src/evcoref/judges/registry.py
    - src/evcoref/judges/sampling
    - src/evcoref/judges/sides.py
    - src/evcoref/judges/weights.py
    - src/evcoref/linking/clustering.py
    - src/evcoref/linking/gold.py
    - src/evcoref/linking/groups.py
    - src/evcoref/linking/lexical.py
    - src/evcoref/linking/neighbours.py
    - src/evcoref/linking/pair_features.py
    - src/evcoref/linking/rivals.py
    - src/evcoref/linking/stories.py
    - src/evcoref/linking/support.py
    - src/evcoref/pipeline/undersample.py
    - src/evcoref/pipeline/workspace.py
    - src/evcoref/runtime/backend.py
    - src/evcoref/runtime/bundle
    - src/evcoref/runtime/lanes.py
    - src/evcoref/runtime/spool.py
    - src/evcoref/schema/document.py
    - src/evcoref/schema/label_scheme.py
    - src/evcoref/text/cleaning
    - src/evcoref/text/discourse_positions.py
    - src/evcoref/text/dutch.py
    - src/evcoref/text/language.py
    - src/evcoref/text/sentences.py
    - src/evcoref/text/structure.py
    - src/evcoref/text/tokens.py
    - src/evcoref/text/words.py
    - src/evcoref/training/losses.py
    - src/evcoref/training/position_embeddings.py
    - src/evcoref/training/pretrained.py
    - src/evcoref/training/torch_backend.py
    - src/evcoref/training/trained.py
    - stages/__init__.py
    - stages/undersample.py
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
    - src/evcoref/arguments/roles.py
    - src/evcoref/config.py
    - src/evcoref/corpora/jsonl.py
    - src/evcoref/encoder/batching.py
    - src/evcoref/encoder/encoding.py
    - src/evcoref/encoder/mentions.py
    - src/evcoref/encoder/tags.py
    - src/evcoref/encoder/triggers.py
    - src/evcoref/encoder/windows.py
    - src/evcoref/errors.py
    - src/evcoref/files.py
    - src/evcoref/judges/discourse
    - src/evcoref/judges/judging.py
    - src/evcoref/judges/model.py
    - src/evcoref/judges/pairwise
    - src/evcoref/judges/prompt
    - src/evcoref/judges/registry.py
    - src/evcoref/judges/sampling/pairs.py
    - src/evcoref/judges/sides.py
    - src/evcoref/judges/train.py
    - src/evcoref/judges/weights.py
    - src/evcoref/linking/clustering.py
    - src/evcoref/linking/gold.py
    - src/evcoref/linking/groups.py
    - src/evcoref/linking/lexical.py
    - src/evcoref/linking/neighbours.py
    - src/evcoref/linking/pair_features.py
    - src/evcoref/linking/rivals.py
    - src/evcoref/linking/stories.py
    - src/evcoref/linking/support.py
    - src/evcoref/metrics/assignment.py
    - src/evcoref/metrics/coreference.py
    - src/evcoref/metrics/overlap.py
    - src/evcoref/pipeline/judge.py
    - src/evcoref/pipeline/workspace.py
    - src/evcoref/runtime/backend.py
    - src/evcoref/runtime/bundle
    - src/evcoref/runtime/lanes.py
    - src/evcoref/runtime/spool.py
    - src/evcoref/schema/document.py
    - src/evcoref/schema/label_scheme.py
    - src/evcoref/text/cleaning
    - src/evcoref/text/discourse_positions.py
    - src/evcoref/text/dutch.py
    - src/evcoref/text/language.py
    - src/evcoref/text/sentences.py
    - src/evcoref/text/structure.py
    - src/evcoref/text/tokens.py
    - src/evcoref/text/words.py
    - src/evcoref/training/checkpoints.py
    - src/evcoref/training/curves.py
    - src/evcoref/training/loop.py
    - src/evcoref/training/losses.py
    - src/evcoref/training/position_embeddings.py
    - src/evcoref/training/pretrained.py
    - src/evcoref/training/processes.py
    - src/evcoref/training/torch_backend.py
    - stages/__init__.py
    - stages/train_judge.py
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
    - src/evcoref/arguments/roles.py
    - src/evcoref/config.py
    - src/evcoref/corpora/__init__.py
    - src/evcoref/corpora/articles.py
    - src/evcoref/corpora/conll.py
    - src/evcoref/corpora/conll_columns.py
    - src/evcoref/corpora/conll_labels.py
    - src/evcoref/corpora/conll_writer.py
    - src/evcoref/corpora/corefprompt.py
    - src/evcoref/corpora/detokenize.py
    - src/evcoref/corpora/ecbplus.py
    - src/evcoref/corpora/gvc.py
    - src/evcoref/corpora/jsonl.py
    - src/evcoref/corpora/kbp.py
    - src/evcoref/corpora/ldc_markup.py
    - src/evcoref/corpora/ldc_source.py
    - src/evcoref/corpora/ldc_types.py
    - src/evcoref/corpora/markup.py
    - src/evcoref/corpora/maven_ere.py
    - src/evcoref/corpora/meantime.py
    - src/evcoref/corpora/published_csv.py
    - src/evcoref/corpora/rich_ere.py
    - src/evcoref/corpora/source_map.py
    - src/evcoref/corpora/split_names.py
    - src/evcoref/corpora/tbf.py
    - src/evcoref/corpora/tbf_spans.py
    - src/evcoref/corpora/tbf_syntax.py
    - src/evcoref/corpora/ucdcr
    - src/evcoref/corpora/webanno
    - src/evcoref/corpora/wikinews.py
    - src/evcoref/encoder/batching.py
    - src/evcoref/encoder/encoding.py
    - src/evcoref/encoder/mentions.py
    - src/evcoref/encoder/model.py
    - src/evcoref/encoder/pair_head.py
    - src/evcoref/encoder/tags.py
    - src/evcoref/encoder/triggers.py
    - src/evcoref/encoder/windows.py
    - src/evcoref/errors.py
    - src/evcoref/export/editing.py
    - src/evcoref/export/graphs.py
    - src/evcoref/export/longformer.py
    - src/evcoref/export/probes.py
    - src/evcoref/export/quantize.py
    - src/evcoref/files.py
    - src/evcoref/judges/discourse
    - src/evcoref/judges/judging.py
    - src/evcoref/judges/model.py
    - src/evcoref/judges/pairwise
    - src/evcoref/judges/prompt
    - src/evcoref/judges/registry.py
    - src/evcoref/judges/sides.py
    - src/evcoref/judges/weights.py
    - src/evcoref/linking
    - src/evcoref/pipeline/graphs.py
    - src/evcoref/pipeline/workspace.py
    - src/evcoref/runtime/backend.py
    - src/evcoref/runtime/bundle
    - src/evcoref/runtime/lanes.py
    - src/evcoref/runtime/limits.py
    - src/evcoref/runtime/resolver.py
    - src/evcoref/runtime/spool.py
    - src/evcoref/schema/document.py
    - src/evcoref/schema/label_scheme.py
    - src/evcoref/text
    - src/evcoref/training/losses.py
    - src/evcoref/training/position_embeddings.py
    - src/evcoref/training/pretrained.py
    - src/evcoref/training/torch_backend.py
    - src/evcoref/training/trained.py
    - stages/__init__.py
    - stages/export_graphs.py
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
    - src/evcoref/arguments/roles.py
    - src/evcoref/config.py
    - src/evcoref/corpora/jsonl.py
    - src/evcoref/encoder/batching.py
    - src/evcoref/encoder/encoding.py
    - src/evcoref/encoder/mentions.py
    - src/evcoref/encoder/model.py
    - src/evcoref/encoder/pair_head.py
    - src/evcoref/encoder/tags.py
    - src/evcoref/encoder/triggers.py
    - src/evcoref/encoder/windows.py
    - src/evcoref/errors.py
    - src/evcoref/evaluation/baseline.py
    - src/evcoref/evaluation/calibration.py
    - src/evcoref/evaluation/linking.py
    - src/evcoref/evaluation/scores.py
    - src/evcoref/evaluation/summary.py
    - src/evcoref/evaluation/tuning.py
    - src/evcoref/files.py
    - src/evcoref/judges/discourse
    - src/evcoref/judges/judging.py
    - src/evcoref/judges/model.py
    - src/evcoref/judges/pairwise
    - src/evcoref/judges/prompt
    - src/evcoref/judges/registry.py
    - src/evcoref/judges/sides.py
    - src/evcoref/judges/weights.py
    - src/evcoref/linking
    - src/evcoref/metrics
    - src/evcoref/pipeline/evaluate.py
    - src/evcoref/pipeline/workspace.py
    - src/evcoref/runtime/backend.py
    - src/evcoref/runtime/bundle
    - src/evcoref/runtime/lanes.py
    - src/evcoref/runtime/limits.py
    - src/evcoref/runtime/resolver.py
    - src/evcoref/runtime/spool.py
    - src/evcoref/schema/document.py
    - src/evcoref/schema/label_scheme.py
    - src/evcoref/text/cleaning
    - src/evcoref/text/discourse_positions.py
    - src/evcoref/text/dutch.py
    - src/evcoref/text/language.py
    - src/evcoref/text/sentences.py
    - src/evcoref/text/structure.py
    - src/evcoref/text/tokens.py
    - src/evcoref/text/words.py
    - src/evcoref/training/losses.py
    - src/evcoref/training/position_embeddings.py
    - src/evcoref/training/pretrained.py
    - src/evcoref/training/torch_backend.py
    - src/evcoref/training/trained.py
    - stages/__init__.py
    - stages/evaluate.py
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
    - src/evcoref/arguments/roles.py
    - src/evcoref/config.py
    - src/evcoref/corpora/__init__.py
    - src/evcoref/corpora/articles.py
    - src/evcoref/corpora/conll.py
    - src/evcoref/corpora/conll_columns.py
    - src/evcoref/corpora/conll_labels.py
    - src/evcoref/corpora/conll_writer.py
    - src/evcoref/corpora/corefprompt.py
    - src/evcoref/corpora/detokenize.py
    - src/evcoref/corpora/ecbplus.py
    - src/evcoref/corpora/gvc.py
    - src/evcoref/corpora/jsonl.py
    - src/evcoref/corpora/kbp.py
    - src/evcoref/corpora/ldc_markup.py
    - src/evcoref/corpora/ldc_source.py
    - src/evcoref/corpora/ldc_types.py
    - src/evcoref/corpora/markup.py
    - src/evcoref/corpora/maven_ere.py
    - src/evcoref/corpora/meantime.py
    - src/evcoref/corpora/published_csv.py
    - src/evcoref/corpora/rich_ere.py
    - src/evcoref/corpora/sample
    - src/evcoref/corpora/source_map.py
    - src/evcoref/corpora/split_names.py
    - src/evcoref/corpora/tbf.py
    - src/evcoref/corpora/tbf_spans.py
    - src/evcoref/corpora/tbf_syntax.py
    - src/evcoref/corpora/ucdcr
    - src/evcoref/corpora/webanno
    - src/evcoref/corpora/wikinews.py
    - src/evcoref/errors.py
    - src/evcoref/files.py
    - src/evcoref/linking/clustering.py
    - src/evcoref/linking/gold.py
    - src/evcoref/metrics
    - src/evcoref/pipeline/report.py
    - src/evcoref/pipeline/workspace.py
    - src/evcoref/report/evaluation.py
    - src/evcoref/report/kinds.py
    - src/evcoref/report/plots.py
    - src/evcoref/report/rendering.py
    - src/evcoref/report/static
    - src/evcoref/report/templates
    - src/evcoref/runtime/bundle/manifest.py
    - src/evcoref/schema/document.py
    - src/evcoref/schema/label_scheme.py
    - src/evcoref/text/dates.py
    - src/evcoref/text/dutch.py
    - src/evcoref/text/language.py
    - src/evcoref/text/sentences.py
    - src/evcoref/text/structure.py
    - src/evcoref/text/words.py
    - stages/__init__.py
    - stages/report.py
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
    - src/evcoref/config.py
    - src/evcoref/corpora/jsonl.py
    - src/evcoref/errors.py
    - src/evcoref/export/half.py
    - src/evcoref/files.py
    - src/evcoref/locks.py
    - src/evcoref/pipeline/export.py
    - src/evcoref/pipeline/workspace.py
    - src/evcoref/runtime/backend.py
    - src/evcoref/runtime/bundle
    - src/evcoref/runtime/lanes.py
    - src/evcoref/runtime/limits.py
    - src/evcoref/schema/document.py
    - src/evcoref/schema/label_scheme.py
    - src/evcoref/serving/configs.py
    - src/evcoref/serving/protocol.py
    - src/evcoref/serving/repository.py
    - src/evcoref/serving/warm_up.py
    - src/evcoref/text/dutch.py
    - src/evcoref/text/sentences.py
    - src/evcoref/text/tokens.py
    - src/evcoref/text/words.py
    - stages/__init__.py
    - stages/export.py
    params:
    - ${profile}
    outs:
    - artifacts/model:
        persist: true
    - artifacts/gpu_repository:
        persist: true
        cache: false
    - model_repository:
        persist: true
        cache: false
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
