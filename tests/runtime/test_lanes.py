import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from threading import Barrier, Event

import pytest

from evcoref import Document, Resolver
from evcoref.errors import BundleError, InputError
from evcoref.pipeline.workspace import Corpus
from evcoref.runtime.backend import OnnxGraph
from evcoref.runtime.bundle.manifest import read_manifest
from evcoref.runtime.lanes import Lanes
from evcoref.runtime.onnx_backend import open_backend


def on_cores(bundle, cores, precision="int8"):
    backend = open_backend(bundle, read_manifest(bundle), precision, cores)
    return Resolver.load(bundle, backend=backend)


def test_a_thread_with_many_calls_does_not_hold_up_another():
    lanes, go, ran = Lanes(1), Event(), []
    lanes.submit(lambda _: go.wait(30))
    many = [lanes.submit(lambda _, n=n: ran.append(n)) for n in range(4)]
    with ThreadPoolExecutor(1) as other:
        other.submit(lanes.submit, lambda _: ran.append("other"))
    go.set()
    many[-1].result(30)
    assert ran == [0, "other", 1, 2, 3]


def test_a_lone_call_gets_every_core_and_many_calls_get_one_each():
    lanes, go, both = Lanes(2), Event(), Barrier(2, timeout=30)

    def beside_another(threads):
        both.wait()
        return threads

    first = lanes.submit(lambda threads: go.wait(30) and threads)
    rest = [lanes.submit(beside_another) for _ in range(2)]
    go.set()
    assert [future.result() for future in (first, *rest)] == [2, 1, 1]
    assert lanes.submit(lambda threads: threads).result() == 2


def test_a_call_that_fails_or_is_cancelled_holds_no_core():
    lanes, go, ran = Lanes(1), Event(), []
    failing = lanes.submit(lambda _: go.wait(30) / 0)
    assert lanes.submit(ran.append).cancel()
    go.set()
    assert isinstance(failing.exception(), ZeroDivisionError)
    assert lanes.submit(lambda _: ran).result(30) == []


@pytest.mark.parametrize("precision", ["int8", "int8-fine", "fp32"])
def test_results_depend_on_neither_cores_nor_company(trained, bundle, precision):
    raw = [d.replace(mentions=None) for d in Corpus.read(trained.corpus)["test"][:10]]
    one, several = (on_cores(bundle, cores, precision) for cores in (1, 3))
    expected = [one.resolve(document)[0] for document in raw]
    assert any(document.mentions for document in expected)
    assert several.resolve(raw) == expected
    with ThreadPoolExecutor(4) as pool:
        assert [found for [found] in pool.map(several.resolve, raw)] == expected


def test_the_lanes_give_their_memory_back_after_a_long_document_only(bundle, monkeypatch):
    released, release = [], OnnxGraph.release_arena
    monkeypatch.setattr(OnnxGraph, "release_arena", lambda *given: released.append(release(*given)))
    article, resolver = "A bomb exploded in Kabul. " * 100, on_cores(bundle, 2)
    documents = [Document(id=str(n), text=article * size) for n, size in enumerate([1, 60, 1])]
    first, _, last = resolver.read(documents)
    assert len(released) == 1 and first.mentions == last.mentions


@pytest.mark.parametrize("mentions", [None, ()])
@pytest.mark.parametrize(("read_ahead", "drawn"), [(False, [3]), (True, range(4, 25))])
def test_an_endless_stream_is_read_ahead_if_asked_and_only_a_little(
    bundle, mentions, read_ahead, drawn
):
    numbers = count()
    documents = (Document(id=str(n), text="A fire began.", mentions=mentions) for n in numbers)
    found = islice(on_cores(bundle, 2).stream(documents, "document", read_ahead), 3)
    assert [document.id for document in found] == ["0", "1", "2"]
    assert next(numbers) in drawn


def test_a_stream_gives_all_that_came_before_a_bad_document(bundle):
    documents = [Document(id=str(n), text="A fire began.", language="en") for n in range(3)]
    documents.insert(2, Document(id="bad", text="Feuer", language="de"))
    found = []
    with pytest.raises(InputError, match="'bad'"):
        found.extend(d.id for d in on_cores(bundle, 2).stream(documents, "document", True))
    assert found == ["0", "1"]


def test_a_bundle_that_is_replaced_after_loading_is_never_mixed_in(bundle, tmp_path):
    folder, texts = shutil.copytree(bundle, tmp_path / "model"), ["A fire began. It grew."] * 30
    used, unused = on_cores(folder, 2), on_cores(folder, 2)
    used.resolve(texts[0])  # One call, so the graph is not yet open for the lanes.
    (folder / "int8/encoder.onnx").write_text("another model")
    assert used.resolve(texts) == on_cores(bundle, 2).resolve(texts)
    with pytest.raises(BundleError, match="has changed since the model was loaded"):
        unused.resolve(texts[0])


def test_a_thread_can_resolve_after_the_main_thread_has_ended(bundle):
    program = f"""
import threading
from evcoref import Resolver
resolver = Resolver.load({str(bundle)!r})
def work():
    threading.main_thread().join()
    print(len(resolver.resolve(["A fire began.", "It grew."])))
threading.Thread(target=work).start()
"""
    assert subprocess.check_output([sys.executable, "-c", program]).split() == [b"2"]
