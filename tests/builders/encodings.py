"""Documents as the linker and the encoder's training get them, without a trained model."""

import numpy as np

from evcoref.config import EncoderParams
from evcoref.encoder.encoding import EncodedDocument
from evcoref.encoder.training_data import EncoderData
from evcoref.linking.lexical import document_words
from evcoref.runtime.bundle.parts import EncoderParts, EncoderSpec
from evcoref.text.words import Idf
from tests.builders.documents import word_vocabulary

NO_IDF = Idf(documents=1, frequency={})


def encoded(document, language="en"):
    """With its real words, and random vectors that depend on its text alone."""
    mentions = document.mentions
    tokens = word_vocabulary(document.text).tokenize(document, language)
    words = document_words(document, tokens.sentence_starts, language, NO_IDF)
    rng = np.random.default_rng(list(document.text.encode()))
    vectors = rng.normal(size=(len(mentions), 3, 8)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=-1, keepdims=True)
    kinds = np.zeros((len(mentions), 1), np.float32)
    return EncodedDocument(document, language, mentions, vectors, kinds, words, document)


def encoder_data(*documents, types=(), **params):
    vocabulary = word_vocabulary(*(document.text for document in documents))
    spec = EncoderSpec(
        special=vocabulary.special, window=20, packed=False, types=types, languages=("en",)
    )
    return EncoderData(documents, EncoderParts(spec, vocabulary, NO_IDF), EncoderParams(**params))
