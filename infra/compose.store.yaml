# After compose.yaml: an event store in PostgreSQL, and the flow that feeds it. See docs/store.md.
x-service: &service
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]

services:
  postgres:
    <<: *service
    image: postgres:18
    user: postgres
    environment:
      POSTGRES_USER: evcoref
      POSTGRES_PASSWORD: &password ${POSTGRES_PASSWORD:?put a password in infra/.env}
    ports: [127.0.0.1:5432:5432]
    volumes: [postgres:/var/lib/postgresql]
    shm_size: 256m
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, evcoref]
      start_period: 1m

  feeder:
    <<: *service
    build: {context: .., dockerfile: infra/images/worker.Dockerfile}
    command: [python, -m, flows.feeding, --serve, --settings, /etc/evcoref/feeding.yaml]
    environment:
      AWS_ENDPOINT_URL: http://s3:9000
      AWS_ACCESS_KEY_ID: evcoref
      AWS_SECRET_ACCESS_KEY: ${S3_PASSWORD}
      AWS_DEFAULT_REGION: us-east-1
      PGPASSWORD: *password
      PREFECT_API_URL: http://prefect:4200/api
      PREFECT_API_AUTH_STRING: evcoref:${PREFECT_PASSWORD}
    configs:
      - {source: feeding, target: /etc/evcoref/feeding.yaml}
    volumes: [feeder:/state]
    depends_on:
      s3: {condition: service_healthy}
      prefect: {condition: service_healthy}
      postgres: {condition: service_healthy}

configs:
  feeding:
    content: |
      store: postgresql://evcoref@postgres:5432/evcoref
      source: s3://evcoref/articles
      registry: s3://evcoref/registry

volumes:
  postgres:
  feeder:
