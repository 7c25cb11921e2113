# `evcoref serve` on a CPU.
FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install --yes --no-install-recommends libexpat1 \
    && rm -r /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home evcoref \
    && install -d -o 10001 /models

WORKDIR /opt/evcoref
COPY pyproject.toml constraints.txt README.md ./
COPY src src
ENV EVCOREF_CACHE=/opt/triton PIP_NO_CACHE_DIR=1
# Triton is set up here, so that a container starts without a network.
RUN pip install --constraint constraints.txt ".[serve,s3]" \
    && python -c "from evcoref.serving.environment import prepare; prepare()"
COPY infra/replica.py infra/

USER 10001
CMD ["evcoref", "serve", "--repository", "/models", "--host", "0.0.0.0", "--metrics-port", "8002"]
