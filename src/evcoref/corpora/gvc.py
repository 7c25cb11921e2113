"""The Gun Violence Corpus (Vossen et al. 2018, CC BY 4.0), as uCDCR folders or as JSONL."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from evcoref.corpora import jsonl
from evcoref.corpora.ucdcr.files import Article, converted_files, read_articles
from evcoref.corpora.ucdcr.prose import marked_lines, to_document
from evcoref.schema.document import Document, parse_documents

_DATE_SENTENCE = 0
_HEADLINE_SENTENCE = 1


def read(paths: Sequence[Path]) -> Iterator[Document]:
    """Each article has its `date`, and as `story` the incident that it reports."""
    if files := converted_files(paths):
        return jsonl.read(files)
    return parse_documents((article.place, _document(article)) for article in read_articles(paths))


def _document(article: Article) -> Document:
    headline = [position for position in article.tokens if position[0] == _HEADLINE_SENTENCE]
    body = [position for position in article.tokens if position[0] > _HEADLINE_SENTENCE]
    paragraphs = marked_lines(article, headline) + marked_lines(article, body)
    return to_document(article, paragraphs, separator="\n\n").replace(
        language="en", date="".join(article.sentence(_DATE_SENTENCE)), story=article.subtopic
    )
