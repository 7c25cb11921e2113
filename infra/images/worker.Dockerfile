# The pipeline and the flows, on a CPU or a GPU. It also runs Prefect's server.
FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install --yes --no-install-recommends git \
    && rm -r /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home evcoref \
    && install -d -o 10001 /state /models

WORKDIR /opt/evcoref
COPY pyproject.toml constraints.txt README.md ./
COPY src src
RUN pip install --no-cache-dir --constraint constraints.txt ".[pipeline]"
COPY dvc.yaml params.yaml .dvcignore ./
COPY .dvc/config .dvc/
COPY labels labels
COPY stages stages
COPY flows flows
COPY infra/replica.py infra/start-worker.sh infra/

ENV DO_NOT_TRACK=1 \
    PREFECT_HOME=/state/prefect \
    PREFECT_SERVER_ANALYTICS_ENABLED=false \
    PREFECT_SERVER_API_CSRF_PROTECTION_ENABLED=true \
    PREFECT_SERVER_CONCURRENCY_LEASE_STORAGE=prefect.server.concurrency.lease_storage.filesystem \
    PREFECT_SERVER_UI_API_URL=/api \
    PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT=false \
    PREFECT_SERVER_UI_STATIC_DIRECTORY=/tmp/prefect-ui \
    DVC_SITE_CACHE_DIR=/state/dvc \
    HF_HOME=/state/huggingface

USER 10001
ENTRYPOINT ["sh", "/opt/evcoref/infra/start-worker.sh", "/state/project"]
CMD ["python", "-m", "flows.serve", "--settings", "/etc/evcoref/retraining.yaml"]
