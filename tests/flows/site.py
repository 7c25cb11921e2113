"""A site that retrains: a project, with real Prefect, MinIO and Triton, and clients that call."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from itertools import groupby
from threading import Event

import httpx
from click.testing import CliRunner

from evcoref.cli import main
from evcoref.evaluation.comparison import changed
from evcoref.registry.registry import Registry
from evcoref.registry.store import open_store
from evcoref.runtime.resolver import Resolver
from evcoref.serving.client import Client
from evcoref.serving.rollout import Rollout
from flows.retraining_run import RetrainingRun
from flows.run_report import Report
from flows.settings import SETTINGS, Settings
from tests.flows.killed_run import directly

TEXTS = ["A bomb exploded on Monday. The blast killed two.", "Police said the explosion hurt ten."]


def until(condition, seconds=400):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.5)
    return found


class Site:
    def __init__(self, project, params, bucket, prefect, address, repository):
        self.project, self.params, self.prefect = project, params, prefect
        self.source = open_store(f"s3://{bucket}/incoming")
        self.registry = Registry(open_store(f"s3://{bucket}/registry"), create=True)
        self.server = Rollout(address, repository)
        self.settings = {
            "cron": "* * * * * */10",  # The sixth field is seconds.
            "source": str(self.source),
            "registry": str(self.registry.store),
            "dvc_remote": "s3",
            "server": {"address": address, "repository": str(repository)},
        }
        project.write(SETTINGS, self.settings)
        self._http = httpx.Client(base_url=prefect["PREFECT_API_URL"], timeout=120, trust_env=False)
        self.answer_of = cache(self._answer_of)

    def live(self):
        """The registry's version and the server's."""
        return self.registry.pointer().live, self.server.live()

    def set_params(self, **changes):
        """From the first ones. `a__b` is the key `b` of section `a`."""
        dotted = {f"tiny.{key.replace('__', '.')}": value for key, value in changes.items()}
        self.project.write("params.yaml", changed(self.params, dotted))

    def command(self, *arguments, server=False):
        arguments = ["registry", *arguments, "--registry", self.registry.store]
        if server:
            arguments += ["--server", self.server.address, "--repository", self.server.repository]
        return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)

    def flow(self, succeeds=True):
        """Run the Prefect flow as a user does, and return its artifact."""
        done = self.project.python("flows.retraining", succeeds=succeeds, **self.prefect)
        assert "Traceback" not in done.stderr, done.stderr
        return self.find("artifacts", sort="CREATED_DESC")[0]["data"]

    def run(self, force=False, **settings):
        """The same without Prefect, which is quicker. Returns the report and the steps taken."""
        report, steps = Report(), []

        def step(name, *rest):
            steps.append(name)
            return directly(name, *rest)

        RetrainingRun(
            self.project.root, Settings(**self.settings | settings), report, step
        ).retrain(force)
        return report, steps

    def find(self, kind, **query):
        token = self._http.get("/csrf-token", params={"client": "test"}).json()["token"]
        headers = {"Prefect-Csrf-Client": "test", "Prefect-Csrf-Token": token}
        return self._http.post(f"/{kind}/filter", json=query, headers=headers).json()

    def runs(self, state):
        return self.find("flow_runs", flow_runs={"state": {"name": {"any_": [state]}}})

    @contextmanager
    def clients(self, *versions):
        """Four call throughout, with no retries. Each must get `versions` in that order, and from
        each version exactly what its bundle gives."""
        done = Event()

        def call():
            answers = []
            with Client(self.server.address, retries=0) as client:
                while True:
                    last = done.is_set()
                    answers.append(client.answer(TEXTS, "collection"))
                    if last:
                        return answers
                    # Hard while a rollout changes the folder, and sparing of the CPU otherwise.
                    is_rolling = time.time() - self.server.repository.stat().st_mtime < 5
                    done.wait(0.02 if is_rolling else 1)

        with ThreadPoolExecutor(4) as pool:
            callers = [pool.submit(call) for _ in range(4)]
            try:
                yield
            finally:
                done.set()
        for answers in (caller.result() for caller in callers):
            seen = tuple(number for number, _ in groupby(a.version for a in answers))
            assert seen == versions, seen
            assert all(spans(a.documents) == self.answer_of(a.version) for a in answers)

    def _answer_of(self, version):
        with self.registry.pulled(version) as bundle:
            return spans(Resolver.load(bundle).resolve(TEXTS, "collection"))


def spans(documents):
    return [[(m.start, m.end, m.cluster) for m in document.mentions] for document in documents]
