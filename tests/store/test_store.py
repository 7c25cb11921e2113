"""A store on both databases. They share one file, so that one server is started."""

import json
import os
import re
import signal
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import count
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import Engine, event, func, select

from benchmarks.store_agreement import empty_store
from evcoref import EventStore, Resolver, list_events
from evcoref.corpora import read_corpus
from evcoref.errors import InputError
from evcoref.store import adding, tables, upgrading
from evcoref.store.database import StoreError
from tests.builders.documents import chains_of, marked
from tests.builders.models import sample_documents
from tests.cli.running import evcoref, records
from tests.linking.test_boilerplate import NOTICE
from tests.store.states import Consumer, briefs, event_ids, live

BRIEFS = briefs("market-bombing", "train-derailment", "chipmaker-takeover")
on_sqlite_alone = pytest.mark.parametrize("server", [None], ids=["sqlite"])


def test_articles_added_one_by_one_end_as_in_batch(store, bundle):
    articles = [*BRIEFS, BRIEFS[0] | {"id": "copy"}, {"id": "empty", "text": ""}]
    for article in articles:
        store.add(article)
    stored, batch = list(store.documents()), Resolver.load(bundle).resolve(articles, "collection")
    assert chains_of(stored) == chains_of(batch)
    assert any(len(e.documents) > 2 for e in store.events())
    assert {e.cluster: e.mentions for e in store.events()} == {
        e.cluster: e.mentions for e in list_events(stored)
    }


@on_sqlite_alone
def test_a_notice_is_left_out_once_it_is_seen_to_be_boilerplate(store):
    texts = [document.text for document in sample_documents() if document.language == "en"][::9]

    def mentions_in_notices():
        return [m for d in store.documents() for m in d.mentions if m.start < len(NOTICE)]

    store.add(f"{NOTICE}\n\n{texts[0]}")
    assert mentions_in_notices()
    for text in texts[1:]:
        store.add(f"{NOTICE}\n\n{text}")
    assert not mentions_in_notices()


def test_adding_again_changes_nothing_and_runs_no_model(store, monkeypatch):
    store.add(BRIEFS)
    feed = list(store.changes())
    monkeypatch.setattr(store.model.resolver, "read", None)
    reordered = [dict(reversed(article.items())) for article in BRIEFS]
    assert store.add(reordered).summary == f"0 new, 0 corrected, {len(BRIEFS)} unchanged."
    assert list(store.changes()) == feed


def test_the_mentions_that_a_correction_leaves_keep_their_ids(store):
    text, opening = sample_documents()[-1].text, sample_documents()[-2].text + "\n\n"
    store.add({"id": "a", "text": text})
    [before] = store.documents()
    assert store.add({"id": "a", "text": opening + text}).corrected == 1
    [after] = store.documents()
    kept = {(m.start - len(opening), m.id) for m in after.mentions if m.start >= len(opening)}
    assert kept == {(m.start, m.id) for m in before.mentions} and len(after.mentions) > len(kept)
    assert len({m.id for m in after.mentions}) == len(after.mentions)


def test_a_correction_that_renumbers_given_mentions_keeps_their_events(store):
    store.add(marked("A <blast> shook Keshtara. Police <arrested> a man."))
    store.separate("d#m1", "d#m2")
    before = event_ids(store)
    store.add(marked("A bank <failed>. A <blast> shook Keshtara. Police <arrested> a man."))
    after = event_ids(store)
    assert (after["d#m2"], after["d#m3"]) == (before["d#m1"], before["d#m2"])


def test_a_merged_id_redirects_and_a_removed_one_leaves_a_tombstone(store):
    first, last = BRIEFS[0]["id"], BRIEFS[-1]["id"]
    store.add(BRIEFS[0])
    store.add(BRIEFS[-1])
    older, younger = (event_ids(store)[f"{name}#m1"] for name in (first, last))
    store.link(younger, older)
    entry = store.event(younger)
    assert (entry.state, entry.merged_into) == ("merged", older)
    assert set(entry.record.documents) == {first, last}
    story = entry.record.story
    assert store.story(story).state == "live"

    assert store.remove([first, last]) == 2
    assert (store.event(older).state, store.story(story).state) == ("removed", "removed")
    assert (store.event(younger).merged_into, store.event(younger).record) == (older, None)
    given = {change.id for change in store.changes()}
    store.add(BRIEFS[0])
    assert given.isdisjoint(live(store))
    with pytest.raises(InputError, match="never had the event 'e99999'"):
        store.event("e99999")


def test_decisions_outlast_new_articles_and_an_upgrade_and_become_labels(store, stricter, tmp_path):
    store.add(BRIEFS[:-1])
    largest = max(store.events(), key=lambda e: len(e.mentions))
    taken_out, stays, *_ = (f"{m.document}#{m.id}" for m in largest.mentions)
    one, other = f"{BRIEFS[0]['id']}#m6", f"{BRIEFS[-2]['id']}#m6"
    store.separate(taken_out)
    store.link(one, other)
    store.add([BRIEFS[-1], BRIEFS[0] | {"id": "copy"}])
    assert event_ids(store)[taken_out] != event_ids(store)[stays] == largest.cluster
    store.upgrade(stricter)
    found = event_ids(store)
    assert found[one] == found[other] and found[taken_out] != found[stays]

    (tmp_path / "labels.jsonl").write_text("".join(d.to_json() + "\n" for d in store.labels()))
    labelled = list(read_corpus("jsonl", [tmp_path / "labels.jsonl"]))
    labels = {f"{d.id}#{m.id}": m.cluster for d in labelled for m in d.mentions}
    assert labels.keys() == {one, other, *(f"{m.document}#{m.id}" for m in largest.mentions)}
    assert labels.items() <= found.items()


def test_an_upgrade_does_what_its_dry_run_counts(store, location, bundle, stricter):
    store.add(BRIEFS)
    before, feed = event_ids(store), list(store.changes())
    with EventStore(location, stricter) as other, pytest.raises(StoreError, match="store upgrade"):
        other.add("A fire broke out.")

    follower = EventStore(location)
    assert follower.add([]).new == 0
    counted = store.upgrade(stricter, dry_run=True)
    assert (event_ids(store), list(store.changes())) == (before, feed)
    assert counted.encoded == len(BRIEFS) and counted.events["split"] > 0
    done = store.upgrade(stricter)
    assert (done.encoded, done.events, done.stories) == (0, counted.events, counted.stories)
    assert set(before.values()) <= set(event_ids(store).values())  # Chains were only split.
    assert chains_of(store.documents()) == chains_of(
        Resolver.load(stricter).resolve(BRIEFS, "collection")
    )
    with follower:
        assert follower.add(BRIEFS).unchanged == len(BRIEFS)
    with store.database.reading() as connection:
        stored = connection.scalar(select(func.count()).select_from(tables.encodings))
    assert stored == len(BRIEFS)
    with EventStore(location, bundle) as old, pytest.raises(StoreError, match="cannot be mixed"):
        old.remove(BRIEFS[0]["id"])


def test_events_are_found_by_date_and_words_and_no_text_becomes_sql(store):
    trap = "x'); DROP TABLE evcoref_articles; -- %_\\\0"
    store.add(
        [
            marked("Police <arrested> a smuggler.", trap, date="2019-03-04", title=trap),
            marked("A volcano <erupted>.", "b" * 9000, date="20 June 2021"),
            marked("A ferry <sank>.", "undated"),
        ]
    )

    def found(**conditions):
        return {e.representative.trigger for e in store.events(**conditions)}

    assert found(since="2019-03", until="2019") == found(words="Arresting") == {"arrested"}
    assert found(since="2019-03-05") == {"erupted"}
    assert found(words="arrest erupt") == found(words=trap) == found(words="rrest") == set()
    assert [s.articles[0].document for s in store.stories(until="2020")] == [trap]
    assert len(found()) == 3 and len(found(limit=2)) == 2
    with pytest.raises(InputError, match="no date"):
        found(since="2019' OR 1=1")
    assert store.remove(trap) == 1


_ARTICLE, _NUMBER = st.integers(0, 5), st.integers(0, 50)
_STEPS = st.one_of(
    st.tuples(st.just("add"), st.lists(_ARTICLE, min_size=1, max_size=3, unique=True)),
    st.tuples(st.just("correct"), _ARTICLE, _ARTICLE),
    st.tuples(st.just("remove"), _ARTICLE),
    st.tuples(st.sampled_from(["link", "separate"]), _NUMBER, _NUMBER, st.booleans()),
)


def take_step(store, action, *arguments):
    articles, before = BRIEFS[:3] + BRIEFS[-3:], event_ids(store)
    if action == "add":
        store.add([articles[n] for n in arguments[0]])
    elif action == "correct":
        target, source = (articles[n] for n in arguments)
        store.add(source | {"id": target["id"], "mentions": source["mentions"][1:]})
    elif action == "remove":
        store.remove(articles[arguments[0]]["id"])
    elif len(before) > 1:
        one, other = (list(before)[n % len(before)] for n in arguments[:2])
        names = (before[one], before[other]) if arguments[2] else (one, other)
        if names[0] != names[1]:
            getattr(store, action)(*names)
            after = event_ids(store)
            assert (after[one] == after[other]) == (action == "link")


@settings(
    max_examples=int(os.environ.get("EVCOREF_STORE_EXAMPLES", "5")),
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.differing_executors],
)
@given(steps=st.lists(st.tuples(_STEPS, st.booleans()), min_size=10, max_size=14))
def test_the_feed_replays_to_the_state_and_every_id_answers(server, bundle, steps):
    with empty_store(server) as location, EventStore(location, bundle) as store:
        store.add(BRIEFS[:2])
        consumer = Consumer()
        for step, is_read in steps:
            take_step(store, *step)
            if is_read:
                assert consumer.catch_up(store) == live(store)
        state = live(store)
        assert consumer.catch_up(store) == Consumer().catch_up(store) == state
        mentions = {f"{m.document}#{m.id}": e.cluster for e in store.events() for m in e.mentions}
        assert mentions == event_ids(store)
        in_stories = [source.document for story in store.stories() for source in story.articles]
        assert sorted(in_stories) == sorted(document.id for document in store.documents())
        assert {e.story for e in store.events()} <= state.keys()
        for name in consumer.given:
            entry = store.event(name) if name.startswith("e") else store.story(name)
            assert entry.record == state.get(entry.merged_into or name)
            assert (entry.state == "live") == (name in state)


def finishes_unless_killed_at(step, work):
    """Run `work` in a child that gets SIGKILL just before that statement or commit of its."""
    if (child := os.fork()) == 0:
        steps = count()

        def count_down(*_):
            if next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)

        try:
            event.listen(Engine, "before_execute", count_down)
            event.listen(Engine, "commit", count_down)
            work()
            os._exit(0)
        finally:
            os._exit(1)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code in (0, -signal.SIGKILL)
    return code == 0


def test_a_kill_in_an_add_or_upgrade_loses_nothing_and_the_next_run_completes(
    server, bundle, stricter, tmp_path, monkeypatch
):
    """With EVCOREF_STORE_KILL_STRIDE=1 it tries every point."""
    stride = int(os.environ.get("EVCOREF_STORE_KILL_STRIDE", "53"))
    for module in (adding, upgrading):
        monkeypatch.setattr(module, "BATCH", 2)
    first, *later = articles = [BRIEFS[0], BRIEFS[1], BRIEFS[-1], BRIEFS[2]]
    expected = chains_of(Resolver.load(stricter).resolve(articles, "collection"))

    def work(location, acknowledged):
        with EventStore(location) as probe:
            model = None if probe.model_digest else bundle
        with EventStore(location, model) as store:
            for batch in ([first], later):
                store.add(batch)
                for article in batch:
                    (acknowledged / article["id"]).touch()
            store.upgrade(stricter)

    for step in count(stride // 2, stride):
        (acknowledged := tmp_path / str(step)).mkdir()
        with empty_store(server) as location:
            if finishes_unless_killed_at(step, partial(work, location, acknowledged)):
                break
            with EventStore(location) as store:
                consumer = Consumer()
                if store.model_digest:
                    assert consumer.catch_up(store) == live(store)
                stored = {d.id for d in store.documents()} if store.model_digest else set()
                assert {file.name for file in acknowledged.iterdir()} <= stored
                work(location, acknowledged)
                assert chains_of(store.documents()) == expected
                assert consumer.catch_up(store) == live(store)
    assert step > 3 * stride


def test_a_reader_does_not_wait_for_a_writer(store, location, monkeypatch):
    store.add(BRIEFS[0])
    before, seen = event_ids(store), []

    def relink_and_read(*arguments, relink=adding.relink):
        relink(*arguments)
        with EventStore(location) as reader, ThreadPoolExecutor() as pool:
            seen.append(pool.submit(event_ids, reader).result())

    monkeypatch.setattr(adding, "relink", relink_and_read)
    reading = store.events()
    first = next(reading)  # Nor does a writer wait for this reader, which keeps its snapshot.
    store.add(BRIEFS[1])
    assert seen == [before] != [event_ids(store)]
    assert {e.documents for e in (first, *reading)} == {(BRIEFS[0]["id"],)}


def test_two_writers_lose_nothing(location, bundle):
    start = threading.Barrier(2)

    def write(articles):
        with EventStore(location, bundle) as store:
            start.wait()
            return sum(store.add(article).new for article in articles)

    with ThreadPoolExecutor() as pool:
        assert sum(pool.map(write, [BRIEFS[:5], BRIEFS[:1] + BRIEFS[3:]])) == len(BRIEFS)
    with EventStore(location) as store:
        assert {d.id for d in store.documents()} == {article["id"] for article in BRIEFS}
        assert Consumer().catch_up(store) == live(store)


def test_an_older_format_is_migrated_whole_or_not_at_all(store, location, monkeypatch):
    store.add(BRIEFS[0])
    before = live(store)

    def add_column(connection):
        connection.exec_driver_sql("ALTER TABLE evcoref_articles ADD COLUMN added TEXT")

    monkeypatch.setattr(tables, "MIGRATIONS", [*tables.MIGRATIONS, add_column, lambda _: 1 / 0])
    with EventStore(location) as newer, pytest.raises(ZeroDivisionError):
        live(newer)
    tables.MIGRATIONS.pop()
    with EventStore(location) as newer:
        assert live(newer) == before
    monkeypatch.undo()
    with pytest.raises(StoreError, match="Upgrade evcoref"):
        store.add(BRIEFS[1])


@on_sqlite_alone
def test_a_file_that_is_no_store_or_a_newer_one_is_refused_untouched(store, bundle, tmp_path):
    store.add(BRIEFS[0])
    store.close()
    newer, other, text = Path(store.database.name), tmp_path / "other.db", tmp_path / "a.jsonl"
    text.write_text(json.dumps(BRIEFS[1]))
    for file, statement in (
        (newer, "UPDATE evcoref_store SET format = 99"),
        (other, "CREATE TABLE own (x)"),
    ):
        with closing(sqlite3.connect(file)) as connection, connection:
            connection.execute(statement)
    for file, cause in ((newer, "format 99"), (other, "not an evcoref"), (text, "not an evcoref")):
        before = file.read_bytes(), set(file.parent.iterdir())
        assert cause in evcoref("store", "add", file, text, "--model", bundle, code=1).stderr
        assert (file.read_bytes(), set(file.parent.iterdir())) == before
    assert "no store here" in evcoref("store", "export", tmp_path / "none.db", code=1).stderr
    assert not (tmp_path / "none.db").exists()


@on_sqlite_alone
def test_a_removed_articles_text_is_gone_from_the_files(store, location):
    secret = marked("Quillfeather <bombed> the market of Keshtara.", "s", title="Quillfeather held")
    store.add([secret, *BRIEFS[:2]])
    store.link("s#m1", f"{BRIEFS[0]['id']}#m1")
    store.add(BRIEFS[2:])

    def is_on_disk():
        return any(
            b"quillfeather" in f.read_bytes().lower() for f in Path(location).parent.iterdir()
        )

    assert is_on_disk()
    store.remove("s")
    assert not is_on_disk()


def test_the_commands_store_good_articles_and_name_a_bad_one(location, bundle, tmp_path):
    today = tmp_path / "today.jsonl"
    lines = [json.dumps(BRIEFS[0]), "{broken", json.dumps({"body": 1, "text": "A ferry sank."})]
    today.write_text("\n".join(lines))
    done = evcoref("store", "add", location, today, "--model", bundle, code=1)
    assert "today.jsonl:2: not valid JSON" in done.stderr and "2 new" in done.stderr
    # Tomorrow's third line is another article. The store remembers its model.
    today.write_text("\n\n" + json.dumps({"text": "A volcano erupted."}))
    assert "1 new, 0 corrected" in evcoref("store", "add", location, today).stderr
    documents = records(evcoref("store", "export", location).stdout)
    name = documents[0]["mentions"][0]["cluster"]
    [entry] = records(evcoref("store", "events", location, name).stdout)
    assert (len(documents), entry["state"], entry["record"]["cluster"]) == (3, "live", name)

    evcoref("show", location, "--out", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert "A volcano erupted." in page and "postgresql:" not in page
    last = records(evcoref("store", "changes", location).stdout)[-1]["sequence"]
    assert "'no'" in evcoref("store", "remove", location, "no", BRIEFS[0]["id"], code=1).stderr
    feed = records(evcoref("store", "changes", location, "--after", last).stdout)
    assert ("removed", name) in {(change["change"], change["id"]) for change in feed}


def test_a_servers_refusal_is_reported_without_the_password(postgres):
    wrong = re.sub(r":\w+@", ":hunter2@", postgres)
    message = evcoref("store", "events", wrong, code=4).stderr
    assert "authentication failed" in message and "hunter2" not in message


def test_the_schema_changes_only_with_a_migration():
    """The file is a dump of a store of format 1. Never rewrite it."""
    with empty_store(None) as location:
        with closing(sqlite3.connect(location)) as connection:
            connection.executescript(Path(__file__).with_name("format_1.sql").read_text())
        with EventStore(location) as store:
            assert Consumer().catch_up(store) == live(store) != {}
            assert [m.trigger for d in store.labels() for m in d.mentions] == ["sank", "sinking"]
            with store.database.reading() as connection:
                for table in tables.metadata.sorted_tables:
                    connection.execute(select(table)).all()
