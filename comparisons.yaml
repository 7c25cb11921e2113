# Tables for `make compare NAME=...`. Each row is a DVC experiment: the profile, with the
# comparison's `set` and then the row's. `paper` holds the published figures, by column.
#
# A column is a path into artifacts/evaluation/scores.json, or into a stage's metrics. `*` stands
# for the last of the profile's evaluate.triggers, so the KBP tables use predicted triggers.

prompts:  # Xu, Li and Zhu 2023, Tables 1 to 3.
  profile: kbp
  columns:
    <<: &chains
      MUC: test.*.document.model.singletons.muc.f1
      B3: test.*.document.model.singletons.bcub.f1
      CEAF-e: test.*.document.model.singletons.ceafe.f1
      BLANC: test.*.document.model.singletons.blanc.f1
      AVG: test.*.document.model.singletons.avg
      ALL: test.*.document.model.pairs.ALL.f1
    NoA: test.*.document.model.pairs.NoA.f1
    OneA: test.*.document.model.pairs.OneA.f1
    BothA: test.*.document.model.pairs.BothA.f1
  rows:
    # These two are Table 1's baselines. Table 2's pairwise models score higher, and are not built.
    Pairwise, BERT:
      set: {judge.prompt.kind: pairwise, judge.model: &bert google-bert/bert-large-cased}
      paper: {AVG: 45.5}
    Pairwise, RoBERTa:
      set: {judge.prompt.kind: pairwise}
      paper: {AVG: 47.3}
    Prompt, BERT:
      set: {judge.prompt.kind: normal, judge.model: *bert}
      paper: {AVG: 47.6, ALL: 34.0}
    Prompt, RoBERTa:
      set: {judge.prompt.kind: normal}
      paper: {AVG: 49.7, ALL: 38.6}
    CorefPrompt, BERT:
      set: {judge.model: *bert}
      paper: {AVG: 48.2, ALL: 34.6}
    CorefPrompt, RoBERTa: &full
      paper: {AVG: 51.3, ALL: 40.5}

templates:  # Table 4.
  profile: kbp
  columns:
    AVG: test.*.document.model.singletons.avg
    ALL: test.*.document.model.pairs.ALL.f1
    NoA: test.*.document.model.pairs.NoA.f1
    HasA: test.*.document.model.pairs.HasA.f1
  rows:
    Normal: {set: {judge.prompt.kind: normal}, paper: {AVG: 49.7, ALL: 38.6}}
    Connect: {set: {judge.prompt.kind: connect}, paper: {AVG: 50.0, ALL: 38.3}}
    Question: {set: {judge.prompt.kind: question}, paper: {AVG: 50.2, ALL: 39.7}}
    Soft: {set: {judge.prompt.kind: soft}, paper: {AVG: 49.7, ALL: 38.1}}
    CorefPrompt: *full

ablations:  # Table 5.
  profile: kbp
  columns: *chains
  rows:
    Full: *full
    -Pre: {set: {judge.prompt.prefix: false}, paper: {AVG: 50.6, ALL: 40.0}}
    -Anc: {set: {judge.prompt.anchors: false}, paper: {AVG: 50.3, ALL: 38.4}}
    -Aux:
      set: &no_tasks {judge.prompt.type_task: false, judge.prompt.argument_task: false}
      paper: {AVG: 50.1, ALL: 38.3}
    -Reg: {set: {judge.trigger_masking: false}, paper: {AVG: 50.5, ALL: 40.3}}
    -TM: {set: {judge.tensor_matching: false}, paper: {AVG: 50.7, ALL: 39.8}}

arguments:  # Table 6.
  profile: kbp
  columns:
    NoA P: test.*.document.model.pairs.NoA.precision
    NoA R: test.*.document.model.pairs.NoA.recall
    NoA: test.*.document.model.pairs.NoA.f1
    OneA P: test.*.document.model.pairs.OneA.precision
    OneA R: test.*.document.model.pairs.OneA.recall
    OneA: test.*.document.model.pairs.OneA.f1
    BothA P: test.*.document.model.pairs.BothA.precision
    BothA R: test.*.document.model.pairs.BothA.recall
    BothA: test.*.document.model.pairs.BothA.f1
  rows:
    Base: {set: {judge.prompt.arguments: none}, paper: {NoA: 38.0, OneA: 40.7, BothA: 39.4}}
    +Arg: {paper: {NoA: 41.2, OneA: 42.4, BothA: 39.5}}
    +Arg(B): {set: {judge.prompt.arguments: balanced}, paper: {NoA: 41.1, OneA: 42.3, BothA: 39.3}}

tasks:  # Table 7.
  profile: kbp
  columns:
    P: test.*.document.model.pairs.ALL.precision
    R: test.*.document.model.pairs.ALL.recall
    ALL: test.*.document.model.pairs.ALL.f1
  rows:
    Base: {set: *no_tasks, paper: {ALL: 38.3}}
    +TypeMatch: {set: {judge.prompt.argument_task: false}, paper: {ALL: 39.9}}
    +ArgMatch: {set: {judge.prompt.type_task: false}, paper: {ALL: 39.7}}
    +Type&ArgMatch: {paper: {ALL: 40.5}}

pair-counts:  # Tables 8 and 9. No judge is trained.
  profile: kbp
  stage: undersample
  columns:
    Coref: coref
    Non-coref: non_coref
    All: all
    Singleton %: singleton
    Long %: long
    Short %: short
  rows:
    None: {set: {undersample.strategy: none}, paper: {Non-coref: 415042}}
    Random: {set: {undersample.strategy: random}}
    CorefENN-1, k=2:
      set: {undersample.strategy: corefenn1, undersample.k: 2}
      paper: {Non-coref: 16522}
    CorefENN-1, k=3: {set: {undersample.strategy: corefenn1}, paper: {Non-coref: 31189}}
    CorefENN-1, k=4:
      set: {undersample.strategy: corefenn1, undersample.k: 4}
      paper: {Non-coref: 48726}
    CorefENN-2, 0.25:
      set: {undersample.strategy: corefenn2, undersample.gamma: 0.25}
      paper: {Non-coref: 13439}
    CorefENN-2, 0.2: {set: {undersample.strategy: corefenn2}, paper: {Non-coref: 23697}}
    CorefENN-2, 0.15:
      set: {undersample.strategy: corefenn2, undersample.gamma: 0.15}
      paper: {Non-coref: 42471}
    CorefNM, k=2: {set: {undersample.k: 2}, paper: {Non-coref: 19300}}
    CorefNM, k=3: {paper: {Non-coref: 28716}}
    CorefNM, k=4: {set: {undersample.k: 4}, paper: {Non-coref: 38175}}

samplers:  # Table 10.
  profile: kbp
  columns: *chains
  rows:
    Random: {set: {undersample.strategy: random}, paper: {AVG: 48.1}}
    CorefENN-1: {set: {undersample.strategy: corefenn1}, paper: {AVG: 40.4}}
    CorefENN-2: {set: {undersample.strategy: corefenn2}, paper: {AVG: 50.0}}
    CorefNM: *full

ecbplus-judges:  # Rows of Tables 1, 2 and 10, small enough for two cores. `paper` is on KBP 2017.
  profile: ecbplus-judge
  columns:
    <<: *chains
    CoNLL: test.*.document.model.singletons.conll
  rows:
    # The lengths leave each judge about the same room for text beside its templates.
    Pairwise, CorefNM:
      set: {judge.prompt.kind: pairwise, judge.prompt.max_length: 72}
      paper: {AVG: 47.3}
    Normal prompt, CorefNM:
      set: {judge.prompt.kind: normal, judge.prompt.max_length: 96}
      paper: {AVG: 49.7}
    CorefPrompt, CorefNM: {paper: {AVG: 51.3}}
    CorefPrompt, random: {set: {undersample.strategy: random}, paper: {AVG: 48.1}}

discourse-within:  # De Langhe, De Clercq and Hoste 2023, Table 1a.
  profile: encore
  set: {undersample.scope: document, evaluate.scopes: [document]}
  seeds: [1, 2, 3]
  columns:
    CoNLL: test.*.document.model.singletons.conll
  rows:
    Baseline: {set: {judge.prompt.structure: []}, paper: {CoNLL: 43.2}}
    Paragraph: {set: {judge.prompt.structure: [paragraph]}, paper: {CoNLL: 46.6}}
    Subsection: {set: {judge.prompt.structure: [subsection]}, paper: {CoNLL: 51.7}}
    Location: {set: {judge.prompt.structure: [location]}, paper: {CoNLL: 42.4}}
    Paragraph + subsection:
      set: {judge.prompt.structure: [paragraph, subsection]}
      paper: {CoNLL: 51.8}
    Paragraph + location:
      set: {judge.prompt.structure: [paragraph, location]}
      paper: {CoNLL: 43.4}
    Subsection + location:
      set: {judge.prompt.structure: [subsection, location]}
      paper: {CoNLL: 43.7}
    All three:
      set: {judge.prompt.structure: [paragraph, subsection, location]}
      paper: {CoNLL: 51.6}

discourse-across:  # Table 1b, where all but the baseline have the document embedding.
  profile: encore
  set: {evaluate.scopes: [collection]}
  seeds: [1, 2, 3]
  columns:
    CoNLL: test.*.collection.model.singletons.conll
  rows:
    Baseline: {set: {judge.prompt.structure: []}, paper: {CoNLL: 51.9}}
    Paragraph: {set: {judge.prompt.structure: [paragraph, document]}, paper: {CoNLL: 53.0}}
    Subsection: {set: {judge.prompt.structure: [subsection, document]}, paper: {CoNLL: 51.7}}
    Location: {set: {judge.prompt.structure: [location, document]}, paper: {CoNLL: 46.0}}
    Paragraph + subsection:
      set: {judge.prompt.structure: [paragraph, subsection, document]}
      paper: {CoNLL: 48.1}
    Paragraph + location:
      set: {judge.prompt.structure: [paragraph, location, document]}
      paper: {CoNLL: 47.6}
    Subsection + location:
      set: {judge.prompt.structure: [subsection, location, document]}
      paper: {CoNLL: 46.8}
    All three:
      set: {judge.prompt.structure: [paragraph, subsection, location, document]}
      paper: {CoNLL: 47.2}
