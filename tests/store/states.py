"""Articles to store, and a store's state in forms that can be compared."""

from tests.builders.models import sample_documents


def briefs(*stories):
    """The sample's English articles on those stories, cut short, with their labelled mentions."""
    found = []
    for document in sample_documents():
        if document.id.startswith(stories):
            mentions = [{"id": m.id, "start": m.start, "end": m.end} for m in document.mentions[:6]]
            text = document.text[: document.text.index(".", mentions[-1]["end"]) + 1]
            found.append({"id": document.id, "text": text, "language": "en", "mentions": mentions})
    return found


def event_ids(store):
    return {f"{d.id}#{m.id}": m.cluster for d in store.documents() for m in d.mentions}


def live(store):
    return {e.cluster: e for e in store.events()} | {story.id: story for story in store.stories()}


class Consumer:
    """It knows a store by its feed alone."""

    def __init__(self):
        self.position, self.records, self.given = 0, {}, set()

    def catch_up(self, store):
        for change in store.changes(self.position):
            assert change.sequence == self.position + 1
            is_new = change.change in ("created", "split")
            assert (change.id in self.records) != is_new
            assert (change.id in self.given) != is_new
            assert {change.merged_into, change.split_from} - {None} <= self.given
            self.position = change.sequence
            self.given.add(change.id)
            if change.change in ("merged", "removed"):
                del self.records[change.id]
            else:
                self.records[change.id] = change.record
        return self.records
