"""Peak memory on the worst documents, at a quarter of the limits and with the tiny model.

`python -m benchmarks.memory` measures the 2 GB bound itself. These budgets are a little above what
is taken now, so padding mentions to the widest, or scoring all their pairs, goes far beyond them.
"""

import sys

import pytest

from benchmarks.memory import WORST, peak_gigabytes, prose

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads the peak in Linux's unit")

GIGABYTES = {
    "longest text": 0.3,
    "one endless sentence": 0.3,
    "most detected mentions": 0.3,
    "most and widest given mentions": 0.45,
}


@pytest.fixture(scope="module")
def one_article(bundle):
    return peak_gigabytes(prose(0.002), bundle)


@pytest.mark.parametrize("name", WORST)
def test_the_worst_documents_stay_within_their_memory(bundle, one_article, name):
    assert peak_gigabytes(WORST[name](0.25), bundle) - one_article < GIGABYTES[name]
