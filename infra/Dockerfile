# `evcoref serve` on a CPU. Build from the repository root: docker build -f infra/Dockerfile .
FROM python:3.11-slim-bookworm

COPY pyproject.toml constraints.txt README.md /tmp/evcoref/
COPY src /tmp/evcoref/src
ENV EVCOREF_CACHE=/opt/evcoref
# Triton is set up here, so that a container starts without a network.
RUN export PIP_NO_CACHE_DIR=1 \
    && pip install -c /tmp/evcoref/constraints.txt "/tmp/evcoref[serve]" \
    && python -c "from evcoref.serving.environment import prepare; prepare()" \
    && rm -r /tmp/evcoref \
    && useradd --uid 10001 --create-home evcoref

USER 10001
EXPOSE 8001
ENTRYPOINT ["evcoref", "serve", "--host", "0.0.0.0"]
CMD ["--model", "/model"]
