"""One retraining run, without Prefect. Its decision is recorded last, so a run that was killed
counts for nothing, and the next one does whatever DVC and the registry still lack."""

import hashlib
import json
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from evcoref.errors import InputError
from evcoref.evaluation.gate import Verdict, compare
from evcoref.pipeline.profiles import read_params, read_yaml
from evcoref.pipeline.workspace import Corpus, Workspace
from evcoref.registry.errors import RegistryError, UnfitError
from evcoref.registry.folder import Folder
from evcoref.registry.records import DVC_LOCK, TRAINING, Decision, Pointer
from evcoref.registry.registry import Registry
from evcoref.registry.release import follow, release
from evcoref.registry.smoke import SmokeTest
from evcoref.registry.store import open_store
from evcoref.runtime.bundle.manifest import digest
from evcoref.serving.deployment import open_rollout
from evcoref.validation.drift import measure_drift
from evcoref.validation.training_data import TrainingData
from flows.dvc_project import dvc, exclusive, pending_stages, run_stage
from flows.run_report import Report
from flows.settings import Settings
from flows.sync import sync
from stages import PARAMS

Step = Callable[..., Any]
"""`step(name, function, *arguments)` calls the function, and tries again after an outage."""

_DATA_STAGES = "ingest", "validate"


class RetrainingRun:
    def __init__(self, project: Path, settings: Settings, report: Report, step: Step) -> None:
        self._project, self._settings, self._report, self._step = project, settings, report, step
        self._work = Workspace(project / "artifacts", None)
        self._data = project / read_yaml(project / PARAMS)["corpus"]
        own = settings.server
        self._server = own and open_rollout(
            own.address, project / own.repository.expanduser(), own.tls, own.device, own.instances
        )

    def retrain(self, force: bool = False) -> None:
        """`force` overlooks drift and an earlier decision, but not the gate."""
        step, report = self._step, self._report
        with exclusive(self._project):
            step("reconcile", self._reconcile)
            if self._settings.source:
                step("sync", sync, open_store(self._settings.source, self._project), self._data)
            inputs = self._fingerprint()
            earlier = step("find changes", self._registry.decision, inputs)
            if earlier and not force:
                report.outcome = "unchanged"
                report.reason = (
                    f"These data and parameters gave version {earlier.version}, which was "
                    f"{earlier.outcome}. {earlier.reason}"
                )
                return
            self._train(force)
            number = report.challenger = step("publish", self._publish)
            try:
                decision = self._challenge(number)
            except UnfitError as error:
                decision = Decision(outcome="rolled back", version=number, reason=str(error))
            report.outcome, report.reason = decision.outcome, decision.reason
            step("record", self._registry.decide, inputs, decision)

    @cached_property
    def _registry(self) -> Registry:
        return Registry(open_store(self._settings.registry, self._project), create=True)

    @cached_property
    def _corpus(self) -> Corpus:
        return Corpus.read(self._work.corpus)

    def _reconcile(self) -> None:
        self._report.live = self._registry.pointer().live
        if self._server:
            follow(self._registry, self._server)
            if self._report.live is None and self._server.live() is not None:
                raise RegistryError(
                    "the server has a model and the registry has no live version, so a new one "
                    "would replace it unchallenged. Publish and promote the server's bundle first."
                )

    def _fingerprint(self) -> str:
        """A hash of the corpus and label files, and of the profile's parameters."""
        files = {"": self._data} if self._data.is_file() else {}
        files = files or {key: self._data / key for key, _ in Folder(self._data).tags()}
        params = read_params(self._project / PARAMS).model_dump(mode="json")
        labels = [source["labels"] for source in params["ingest"]["sources"] if source["labels"]]
        # `ingest` names a label file that is missing.
        present = [name for name in labels if (self._project / name).is_file()]
        files |= {f"labels: {name}": self._project / name for name in present}
        for source in params["ingest"]["sources"]:
            if source["in_project"]:
                own = sorted(filter(Path.is_file, (self._project / source["path"]).rglob("*")))
                files |= {f"source: {file.relative_to(self._project)}": file for file in own}
        inputs = [{name: digest(file) for name, file in files.items()}, params]
        return hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()

    def _train(self, force: bool) -> None:
        pending = self._step("plan", pending_stages, self._project)
        for name in [name for name in pending if name in _DATA_STAGES]:
            self._step(name, run_stage, self._project, name)
        self._step("drift", self._check_drift, force)
        for name in [name for name in pending if name not in _DATA_STAGES]:
            self._step(name, run_stage, self._project, name)
        if remote := self._settings.dvc_remote:
            self._step("push", dvc, self._project, "push", "--run-cache", f"--remote={remote}")

    def _check_drift(self, force: bool) -> None:
        if not (live := self._training_data(self._registry.pointer().live)):
            return
        self._report.drifts = measure_drift(live, self._corpus.documents, self._settings.drift)
        exceeded = [f"{d.measure} {d.value:.2f}" for d in self._report.drifts if d.exceeded]
        if exceeded and not force:
            raise InputError(
                f"the train split has drifted from the live model's: {', '.join(exceeded)}. Mend "
                "the data or, if the change is meant, run once with `force`."
            )

    def _publish(self) -> int:
        attachments = {
            TRAINING: TrainingData.of(self._corpus.documents).model_dump_json().encode(),
            DVC_LOCK: (self._project / DVC_LOCK).read_bytes(),
        }
        return self._registry.publish(self._work.model, attachments).number

    def _challenge(self, number: int) -> Decision:
        pointer: Pointer = self._step("find the live model", self._registry.pointer)
        self._report.live = pointer.live
        if number == pointer.live:
            return Decision(outcome="promoted", version=number, reason="It is live already.")
        if pointer.has_served(number):
            reason = "It was live before. Only `evcoref registry promote` brings it back."
            return Decision(outcome="rejected", version=number, reason=reason)
        verdict: Verdict = self._step("compare", self._compare, pointer.live, number)
        self._report.measures = verdict.measures
        if not verdict.passed:
            return Decision(outcome="rejected", version=number, reason=verdict.reason)
        promoted = pointer.promoted(number, verdict.reason)
        self._step("release", release, self._registry, pointer, promoted, self._server)
        return Decision(outcome="promoted", version=number, reason=verdict.reason)

    def _compare(self, live: int | None, number: int) -> Verdict:
        if live is None:
            return Verdict(True, "No model was live.")
        held_out = self._corpus["test"]
        if seen := self._training_data(live):
            held_out = seen.unseen(held_out)
        with self._registry.pulled(live) as old, self._registry.pulled(number) as new:
            SmokeTest(new)  # A challenger that cannot run is unfit, which is no fault of the run.
            return compare(old, new, held_out, self._settings.gate)

    def _training_data(self, live: int | None) -> TrainingData | None:
        data = self._registry.attachment(live, TRAINING) if live else None
        if live and not data:
            self._report.note = (
                "The live model was published without its corpus: drift is not measured, and it "
                "may have seen some test documents."
            )
        return TrainingData.model_validate_json(data) if data else None
