"""Documents in the layout of the `data` folder of CorefPrompt's authors."""

import json
from collections import defaultdict

ROLES = {"participant": "Agent", "place": "Place", "time": "Time"}


def write_data_folder(folder, documents):
    """The predicted triggers are the gold ones without each document's first."""
    arguments = folder / "KnowledgeExtraction/argument_files"
    arguments.mkdir(parents=True)
    for split, name in (("train", "train"), ("dev", "dev"), ("test", "gold_test")):
        own = [document for document in documents if document.split == split]
        _write(folder / f"{split}.json", own, _gold)
        _write(folder / f"{split}_filtered.json", own, _gold)
        _write(arguments / f"omni_{name}_pred_args.json", own, _arguments)
    predicted = [d.replace(mentions=d.mentions[1:]) for d in documents if d.split == "test"]
    _write(folder / "epoch_3_test_pred_events.json", predicted, _triggers)
    _write(arguments / "omni_epoch_3_test_pred_args.json", predicted, _arguments)


def _write(file, documents, fields):
    records = ({"doc_id": d.id, "document": d.text, **fields(d)} for d in documents)
    file.write_text("".join(json.dumps(record) + "\n" for record in records))


def _trigger(document, mention):
    words = document.text[mention.start : mention.end]
    return {"start": mention.start, "trigger": words, "subtype": mention.type}


def _gold(document):
    hoppers = defaultdict(list)
    for mention in document.mentions:
        hoppers[mention.cluster].append(f"em-{mention.id}")
    return {
        "events": [_trigger(document, m) | {"event_id": f"em-{m.id}"} for m in document.mentions],
        "clusters": [{"hopper_id": name, "events": ids} for name, ids in hoppers.items()],
    }


def _triggers(document):
    return {"pred_label": [_trigger(document, m) | {"score": 0.9} for m in document.mentions]}


def _arguments(document):
    def span(found, key):
        words = document.text[found.start : found.end]
        return {"start": found.start, "end": found.end - 1, key: words}

    events = [
        span(mention, "trigger")
        | {"arguments": [span(a, "mention") | {"role": ROLES[a.role]} for a in mention.arguments]}
        for mention in document.mentions
    ]
    return {"event_args": events}
