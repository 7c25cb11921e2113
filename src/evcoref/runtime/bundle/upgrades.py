"""Manifests of earlier formats, read as the current one. A stored bundle is never rewritten."""

from typing import Any

_FORMAT_1_PAIRS = """
    embedding_cosine trigger_vector_cosine context_vector_cosine
    lemma_cosine trigger_words_cosine trigger_trigrams_cosine left_cosine right_cosine near_cosine
    sentence_cosine capitalised_cosine digits_cosine
    earliness_lower trigger_idf_lower trigger_repeats_lower names_near_lower numbers_near_lower
    earliness_higher trigger_idf_higher trigger_repeats_higher names_near_higher numbers_near_higher
    article_cosine blended_article_cosine same_document same_sentence same_start closeness
    rival_margin_lower neighbour_match_lower sentence_mentions_lower
    rival_margin_higher neighbour_match_higher sentence_mentions_higher
"""
_FORMAT_1_SUPPORT = """
    head_logit best_score_lower best_score_higher total_score_lower total_score_higher
"""
_FORMAT_1_FEATURES = {
    "names": {"pairs": _FORMAT_1_PAIRS.split(), "support": _FORMAT_1_SUPPORT.split()},
    "constants": {
        "half_weight_position": 100,
        "context_words": 40,
        "quick_half_life": 2,
        "slow_half_life": 5,
        "blended_neighbours": 5,
        "least_own_weight": 0.3,
    },
}


def upgraded(manifest: dict[str, Any]) -> dict[str, Any]:
    if manifest["format"] == 1:  # It did not name its features.
        return {**manifest, "features": _FORMAT_1_FEATURES}
    return manifest
