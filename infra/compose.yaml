# S3, Prefect, the retraining worker and Triton on one machine. See docs/deployment.md.
name: evcoref

x-service: &service
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]

x-worker-image: &worker-image
  context: ..
  dockerfile: infra/images/worker.Dockerfile

services:
  s3:
    <<: *service
    build: {context: .., dockerfile: infra/images/s3.Dockerfile}
    environment:
      MINIO_ROOT_USER: evcoref
      MINIO_ROOT_PASSWORD: &s3-password ${S3_PASSWORD:?put a password in infra/.env}
    ports: [127.0.0.1:9000:9000]
    volumes: [s3:/data]
    healthcheck:
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/9000"]
      start_period: 1m

  prefect:
    <<: *service
    build: *worker-image
    entrypoint: [prefect, server, start, --host, 0.0.0.0]
    environment:
      PREFECT_SERVER_API_AUTH_STRING: &login evcoref:${PREFECT_PASSWORD:?put a password in infra/.env}
      PREFECT_SERVER_API_CORS_ALLOWED_ORIGINS: http://127.0.0.1:4200
    ports: [127.0.0.1:4200:4200]
    volumes: [prefect:/state]
    healthcheck:
      test: [CMD, python, -c, "import httpx; httpx.get('http://127.0.0.1:4200/api/health').raise_for_status()"]
      start_period: 5m

  triton:
    <<: *service
    build: {context: .., dockerfile: infra/images/triton.Dockerfile}
    # NVIDIA's wheel is for x86_64 only. An arm64 host emulates it.
    platform: linux/amd64
    ports: [127.0.0.1:8001:8001, 127.0.0.1:8002:8002]
    volumes: [models:/models]
    shm_size: 1g
    stop_grace_period: 40s
    healthcheck:
      test: [CMD, python3, infra/replica.py, alive]
      timeout: 5m
      start_period: 10m

  worker:
    <<: *service
    build: *worker-image
    environment:
      AWS_ENDPOINT_URL: http://s3:9000
      AWS_ACCESS_KEY_ID: evcoref
      AWS_SECRET_ACCESS_KEY: *s3-password
      AWS_DEFAULT_REGION: us-east-1
      PREFECT_API_URL: http://prefect:4200/api
      PREFECT_API_AUTH_STRING: *login
      EVCOREF_DVC_REMOTE: s3://evcoref/dvc
      # For `evcoref registry`.
      EVCOREF_REGISTRY: s3://evcoref/registry
      EVCOREF_SERVER: triton:8001
      EVCOREF_REPOSITORY: /models
    configs:
      - {source: retraining, target: /etc/evcoref/retraining.yaml}
    # Triton's socket for loading models is in /models.
    volumes: [worker:/state, models:/models]
    depends_on:
      s3: {condition: service_healthy}
      prefect: {condition: service_healthy}
      triton: {condition: service_healthy}

configs:
  retraining:
    content: |
      source: s3://evcoref/annotations
      registry: s3://evcoref/registry
      dvc_remote: s3
      server: {address: "triton:8001", repository: /models}

volumes:
  s3:
  prefect:
  worker:
  models:
