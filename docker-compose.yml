# crawlbook on Postgres, Kafka and ClickHouse. See docs/admins/deployment.md.
name: crawlbook

x-health: &health
  interval: 10s
  timeout: 10s
  retries: 6
  start_period: 60s

x-bucket: &bucket
  CRAWLBOOK_S3_ENDPOINT: ${CRAWLBOOK_S3_ENDPOINT:-}
  CRAWLBOOK_S3_REGION: ${CRAWLBOOK_S3_REGION:-}
  CRAWLBOOK_S3_ACCESS_KEY_ID: ${CRAWLBOOK_S3_ACCESS_KEY_ID:-}
  CRAWLBOOK_S3_SECRET_ACCESS_KEY: ${CRAWLBOOK_S3_SECRET_ACCESS_KEY:-}

services:
  crawlbook:
    build: .
    init: true
    restart: unless-stopped
    stop_grace_period: 60s
    ports:
      - ${CRAWLBOOK_LISTEN:-127.0.0.1:3000}:3000
    environment:
      DATABASE_URL: postgres://crawlbook:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/crawlbook
      CLICKHOUSE_URL: http://crawlbook:${CLICKHOUSE_PASSWORD:?set it in .env}@clickhouse:8123/crawlbook
      KAFKA_BROKERS: kafka:9092
      CRAWLBOOK_ADMIN_TOKEN: ${CRAWLBOOK_ADMIN_TOKEN:-}
      CRAWLBOOK_PUBLIC_URL: ${CRAWLBOOK_PUBLIC_URL:-}
      CRAWLBOOK_TRUSTED_PROXIES: ${CRAWLBOOK_TRUSTED_PROXIES:-}
      CRAWLBOOK_STEP_RETENTION_DAYS: ${CRAWLBOOK_STEP_RETENTION_DAYS:-}
      CRAWLBOOK_TASK_RETENTION_DAYS: ${CRAWLBOOK_TASK_RETENTION_DAYS:-}
      CRAWLBOOK_HELD_RETENTION_DAYS: ${CRAWLBOOK_HELD_RETENTION_DAYS:-}
      CRAWLBOOK_MEDIA: ${CRAWLBOOK_MEDIA:-/worker/media}
      <<: *bucket
      CRAWLBOOK_OIDC_ISSUER: ${CRAWLBOOK_OIDC_ISSUER:-}
      CRAWLBOOK_OIDC_CLIENT_ID: ${CRAWLBOOK_OIDC_CLIENT_ID:-}
      CRAWLBOOK_OIDC_CLIENT_SECRET: ${CRAWLBOOK_OIDC_CLIENT_SECRET:-}
      CRAWLBOOK_OIDC_ROLES: ${CRAWLBOOK_OIDC_ROLES:-}
      CRAWLBOOK_OIDC_ROLES_CLAIM: ${CRAWLBOOK_OIDC_ROLES_CLAIM:-}
      CRAWLBOOK_OIDC_NAME_CLAIM: ${CRAWLBOOK_OIDC_NAME_CLAIM:-}
      CRAWLBOOK_OIDC_SCOPES: ${CRAWLBOOK_OIDC_SCOPES:-}
      CRAWLBOOK_OIDC_LABEL: ${CRAWLBOOK_OIDC_LABEL:-}
      CRAWLBOOK_OIDC_SESSION_HOURS: ${CRAWLBOOK_OIDC_SESSION_HOURS:-}
      CRAWLBOOK_OIDC_TOKEN_DAYS: ${CRAWLBOOK_OIDC_TOKEN_DAYS:-}
      SMTP_URL: ${SMTP_URL:-}
      SMTP_FROM: ${SMTP_FROM:-}
      SMTP_ALLOWED_RECIPIENTS: ${SMTP_ALLOWED_RECIPIENTS:-}
      LOG_LEVEL: ${LOG_LEVEL:-}
    volumes:
      - crawlbook:/data
      # To play the worker's videos, and to delete blocked ones.
      - worker:/worker
    depends_on:
      postgres: { condition: service_healthy }
      kafka: { condition: service_healthy }
      clickhouse: { condition: service_healthy }

  worker:
    profiles: [worker]
    build: { context: ., target: worker }
    init: true
    restart: unless-stopped
    stop_grace_period: 60s
    environment:
      CRAWLBOOK_URL: http://crawlbook:3000
      CRAWLBOOK_TOKEN: ${CRAWLBOOK_WORKER_TOKEN:-}
      CRAWLBOOK_WORKER_ID: compose
      CRAWLBOOK_WORKER_CONCURRENCY: ${CRAWLBOOK_WORKER_CONCURRENCY:-}
      CRAWLBOOK_PROXY: ${CRAWLBOOK_PROXY:-}
      CRAWLBOOK_MEDIA: ${CRAWLBOOK_MEDIA:-}
      <<: *bucket
      LOG_LEVEL: ${LOG_LEVEL:-}
    volumes:
      - worker:/data
    depends_on:
      crawlbook: { condition: service_healthy }

  sampler:
    profiles: [sampler]
    build: { context: ., target: sampler }
    init: true
    restart: unless-stopped
    stop_grace_period: 60s
    shm_size: 1gb
    ports:
      - ${SAMPLER_LISTEN:-127.0.0.1:3100}:3100
    environment:
      DATABASE_URL: postgres://crawlbook:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/crawlbook
      CRAWLBOOK_ADMIN_TOKEN: ${SAMPLER_ADMIN_TOKEN:-}
      CRAWLBOOK_PUBLIC_URL: ${SAMPLER_PUBLIC_URL:-}
      CRAWLBOOK_TRUSTED_PROXIES: ${CRAWLBOOK_TRUSTED_PROXIES:-}
      SAMPLER_PARTNER_TOKEN: ${SAMPLER_PARTNER_TOKEN:-}
      SAMPLER_CALLBACK_URL: ${SAMPLER_CALLBACK_URL:-}
      SAMPLER_DOWNLOADER_URL: ${SAMPLER_DOWNLOADER_URL:-}
      SAMPLER_CONCURRENCY: ${SAMPLER_CONCURRENCY:-}
      DOWNLOADER_MAX_RENDERS: ${DOWNLOADER_MAX_RENDERS:-}
      DOWNLOADER_MAX_FETCHES: ${DOWNLOADER_MAX_FETCHES:-}
      DOWNLOADER_SANDBOX: ${DOWNLOADER_SANDBOX:-}
      LOG_LEVEL: ${LOG_LEVEL:-}
    volumes:
      - sampler:/data
    depends_on:
      postgres: { condition: service_healthy }

  postgres:
    image: postgres:17.6-bookworm
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_DB: crawlbook
      POSTGRES_USER: crawlbook
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      <<: *health
      # Over TCP: the server that the image runs while it initializes listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=crawlbook]

  kafka:
    image: apache/kafka:4.1.0
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: 'false'
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes:
      - kafka:/var/lib/kafka/data
    healthcheck:
      <<: *health
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, 'localhost:9092']

  clickhouse:
    # The same release as the embedded engine.
    image: clickhouse/clickhouse-server:26.7
    restart: unless-stopped
    environment:
      CLICKHOUSE_DB: crawlbook
      CLICKHOUSE_USER: crawlbook
      CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD:?set it in .env}
    ulimits:
      nofile: 262144
    volumes:
      - clickhouse:/var/lib/clickhouse
      - ./examples/clickhouse/logs.xml:/etc/clickhouse-server/config.d/logs.xml:ro
    healthcheck:
      <<: *health
      # By name: the server that the image runs while it initializes listens only on loopback.
      test: [CMD, wget, --quiet, --spider, 'http://clickhouse:8123/ping']

volumes:
  crawlbook:
  worker:
  sampler:
  postgres:
  kafka:
  clickhouse:
