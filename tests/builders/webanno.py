"""Documents written as a WebAnno TSV 3 export, with the layer names of the `encore` profile."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import count, pairwise
from pathlib import Path

from evcoref.schema.document import Document

OPTIONS = {
    "event_layer": "Eventclauses",
    "coreference_layer": "Eventscoreference",
    "id_feature": "eventId",
    "type_feature": "type",
    "argument_feature": "arguments",
    "structure_layer": "Structure",
    "location_feature": "location",
}

# Each layer's declaration and its number of columns, in the order that the tools write them.
LAYERS = {
    "fillers": ("#T_SP=webanno.custom.Arguments|", 1),
    "blocks": ("#T_SP=webanno.custom.Structure|location", 1),
    "events": (
        "#T_SP=webanno.custom.Eventclauses|ROLE_webanno.custom.Eventclauses:arguments_"
        "webanno.custom.EventclausesArgumentsLink|webanno.custom.Arguments|eventId|type",
        4,
    ),
    "links": ("#T_RL=webanno.custom.Eventscoreference|BT_webanno.custom.Eventclauses", 1),
}


def write_export(root: Path, documents: Sequence[Document]) -> dict[str, str]:
    """One file a document, in the folder of its split. Returns the options that read them."""
    document_index = defaultdict(set)
    for document in documents:
        for mention in document.mentions or ():
            document_index[mention.cluster].add(document.id)
    shared = {cluster for cluster, ids in document_index.items() if cluster and len(ids) > 1}
    for document in documents:
        file = root / (document.split or "") / f"{document.id}.tsv"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(_tsv(document, shared), encoding="utf-8", newline="")
    languages = {document.language for document in documents}
    language = languages.pop() if len(languages) == 1 else None
    return OPTIONS | ({"language": language} if language else {})


def _tsv(document, shared):
    text, sentences = document.text, _sentences(document)
    rows = {
        token: f"{s}-{t}"
        for s, tokens in enumerate(sentences, 1)
        for t, token in enumerate(tokens, 1)
    }
    stacks = _annotations(document, shared, rows)
    # As in a real export, a file declares only the layers that it uses.
    layers = {name: layer for name, layer in LAYERS.items() if name in stacks}
    lines = ["#FORMAT=WebAnno TSV 3.3", *(line for line, _ in layers.values()), ""]
    for tokens in sentences:
        sentence = text[tokens[0][0] : tokens[-1][1]].replace("\\", "\\\\")
        sentence = sentence.replace("\t", "\\t").replace("\r", "\\r")
        lines += ["", *(f"#Text={line}" for line in sentence.split("\n"))]
        for start, end in tokens:
            row = rows[start, end]
            cells = [
                "|".join(values[column] for values in stacks[name][row]) or "_"
                for name, (_, width) in layers.items()
                for column in range(width)
            ]
            offsets = "-".join(str(len(text[:n].encode("utf-16-le")) // 2) for n in (start, end))
            lines.append("\t".join([row, offsets, text[start:end], *cells, ""]))
    return "\n".join(lines) + "\n"


def _sentences(document):
    """The (start, end) of each token of each sentence. No token crosses the border of a span."""
    text = document.text
    borders = {n for _, span in document.all_spans() for n in (span.start, span.end)}
    sentences = []
    for word in re.finditer(r"\w+|\S", text):
        start, end = word.span()
        if not sentences or re.search(r"\n\n$|\w{3}[.!?] $", text[:start][-5:]):
            sentences.append([])
        sentences[-1] += pairwise(sorted({start, end} | {n for n in borders if start < n < end}))
    return sentences


def _annotations(document, shared, rows):
    """Layer -> row -> the column values of each annotation on it."""
    stacks = defaultdict(lambda: defaultdict(list))
    numbers = count(1)

    def add(layer, span, values):
        covered = [row for (start, _), row in rows.items() if span.start <= start < span.end]
        number = next(numbers)
        for row in covered:
            stacks[layer][row].append([value.replace("\0", f"[{number}]") for value in values])
        return covered[0], number

    # \0 stands where an annotation's own number goes.
    for block in document.blocks or ():
        add("blocks", block, [_escape(block.location) + "\0"])
    fillers, latest = {}, {}
    for mention in document.mentions or ():
        for argument in mention.arguments:
            if (argument.start, argument.end) not in fillers:
                row, number = add("fillers", argument, ["*\0"])
                fillers[argument.start, argument.end] = f"{row}[{number}]"
        # Only a chain's first mention carries the id, so reading it back needs the links too.
        first = mention.cluster in shared and mention.cluster not in latest
        values = [
            (";".join(_escape(argument.role) for argument in mention.arguments) or "_") + "\0",
            ";".join(fillers[a.start, a.end] for a in mention.arguments) or "*",
            _escape(mention.cluster if first else None) + "\0",
            _escape(mention.type) + "\0",
        ]
        row, number = add("events", mention, values)
        if mention.cluster and (earlier := latest.get(mention.cluster)):
            stacks["links"][row].append([f"{earlier[0]}[{earlier[1]}_{number}]"])
        latest[mention.cluster] = row, number
    return stacks


def _escape(value):
    return re.sub(r"[\\\[\]|_;*]|->", r"\\\g<0>", value) if value else "*"
