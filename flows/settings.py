"""The settings of the retraining flow. docs/retraining.md explains them."""

from pathlib import Path

from pydantic import PositiveInt, ValidationError

from evcoref.config import Section
from evcoref.errors import ConfigError, explain
from evcoref.evaluation.gate import GateRules
from evcoref.pipeline.profiles import read_yaml
from evcoref.serving.deployment import Device
from evcoref.serving.tls import Tls
from evcoref.validation.drift import DriftLimits

SETTINGS = Path("flows/retraining.yaml")


class Server(Section):
    address: str
    repository: Path
    tls: Tls | None = None
    device: Device = "cpu"
    instances: PositiveInt | None = None


class Settings(Section):
    cron: str | None = "0 3 * * *"
    timezone: str = "UTC"
    source: str | None = None
    registry: str = "registry"
    dvc_remote: str | None = None
    server: Server | None = None
    gate: GateRules = GateRules()
    drift: DriftLimits = DriftLimits()


def read_settings(file: Path) -> Settings:
    try:
        return Settings.model_validate(read_yaml(file))
    except ValidationError as error:
        raise ConfigError(f"{file}: {explain(error)}. See docs/retraining.md.") from None
