# MinIO from conda-forge, which is the build that the tests run on.
FROM mambaorg/micromamba:2.3.2

RUN micromamba install --yes --name base --channel conda-forge minio-server=2025.01.20.14.49.07 \
    && micromamba clean --all --yes

USER root
# MinIO takes a folder that it finds at its first start as an empty bucket.
RUN install -d -o 10001 /data /data/evcoref

ENV MINIO_UPDATE=off MINIO_CALLHOME_ENABLE=off MINIO_BROWSER=off
USER 10001
ENTRYPOINT ["/opt/conda/bin/minio"]
CMD ["server", "--certs-dir", "/tmp/certs", "/data"]
