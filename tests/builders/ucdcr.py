"""Folders in the uCDCR format, from marked sentences."""

import csv
import json


def write_folder(folder, articles, topic="0_news"):
    """`articles` maps a key to its sentences, in which `burned|e1` is a mention of chain e1.

    The tokens of one sentence that have the same chain and the mark `+`, as in `shut|e2+`, are one
    mention.
    """
    rows, mentions = [], {}
    for key, sentences in articles.items():
        for sentence, text in enumerate(sentences):
            for number, marked in enumerate(text.split(" ")):
                token, _, chain = marked.partition("|")
                rows.append([len(rows), key, sentence, number, token, "-"])
                if chain:
                    mention = mentions.setdefault(
                        (key, sentence, chain if chain.endswith("+") else number),
                        {
                            "conll_doc_key": key,
                            "topic": topic,
                            "sent_id": sentence,
                            "coref_chain": chain.rstrip("+"),
                            "tokens_number": [],
                            "tokens_text": [],
                        },
                    )
                    mention["tokens_number"].append(number)
                    mention["tokens_text"].append(token)
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "conll.csv").open("w", encoding="utf-8", newline="") as file:
        header = ["", "topic/subtopic_name/doc", "sent_id", "token_id", "token", "reference"]
        csv.writer(file, lineterminator="\n").writerows([header, *rows])
    (folder / "event_mentions.json").write_text(json.dumps(list(mentions.values()), indent=1))
    return folder


def write_dutch(folder, articles):
    """MEANTIME's `nl/conll.csv`. `articles` maps a key `topic/number` to its sentences."""
    rows = [
        [key, sentence, number, token, "-"]
        for key, sentences in articles.items()
        for sentence, text in enumerate(sentences)
        for number, token in enumerate(text.split(" "))
    ]
    (folder / "nl").mkdir(parents=True)
    with (folder / "nl/conll.csv").open("w", encoding="utf-8", newline="") as file:
        header = ["", "topic/subtopic_name", "sent_id", "token_id", "token", "reference"]
        numbered = ([n, *row] for n, row in enumerate(rows))
        csv.writer(file, lineterminator="\n").writerows([header, *numbered])
    return folder
