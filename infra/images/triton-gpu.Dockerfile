# NVIDIA's Triton, with evcoref in its Python backend.
FROM nvcr.io/nvidia/tritonserver:26.07-py3

RUN useradd --uid 10001 --create-home evcoref && install -d -o 10001 /models

WORKDIR /opt/evcoref
COPY pyproject.toml constraints.txt README.md ./
COPY src src
ENV PYTHONIOENCODING=UTF-8 PIP_NO_CACHE_DIR=1 PIP_BREAK_SYSTEM_PACKAGES=1
# With numpy 2 the Python backend returns empty tensors.
RUN sed -i '/^numpy==/d' constraints.txt \
    && pip install --ignore-installed --constraint constraints.txt "numpy<2" ".[serve]"
COPY infra/replica.py infra/start-triton-gpu.sh infra/

USER 10001
CMD ["sh", "infra/start-triton-gpu.sh"]
