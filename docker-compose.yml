# Vitae as a cluster: a container for each service, with PostgreSQL, Redis and Kafka.
# The secrets and any further VITAE_* settings go in .env: see docs/running.md.
name: vitae

x-vitae: &vitae
  build: .
  init: true
  env_file:
    - path: .env
      required: false
  environment:
    VITAE_HOST: 0.0.0.0
    VITAE_PORT: "8080"
    VITAE_METRICS_ADDRESS: 0.0.0.0:9090
    VITAE_DATA_DIR: /var/lib/vitae
    VITAE_PUBLIC_URL: ${VITAE_PUBLIC_URL:-http://localhost:8080}
    VITAE_SANDBOX: ${VITAE_SANDBOX:-false}
    VITAE_POSTGRES_URL: postgres://postgres:${POSTGRES_PASSWORD:?put a secret in .env}@postgres:5432/postgres
    VITAE_REDIS_URL: redis://default:${REDIS_PASSWORD:?put a secret in .env}@redis:6379
    VITAE_KAFKA_BROKERS: kafka:9092
    VITAE_CLUSTER_SECRET: ${VITAE_CLUSTER_SECRET:?put a secret in .env}
    VITAE_PEERS: "\
      user=http://user:8080,\
      wallet=http://wallet:8080,\
      order=http://order:8080,\
      payment=http://payment:8080,\
      entitlement=http://entitlement:8080,\
      resume=http://resume:8080,\
      audit=http://audit:8080,\
      sandbox=http://sandbox:8080"
  # Holds the master key (unless that is in KMS) and the sandbox's keys.
  volumes: [data:/var/lib/vitae]

x-service: &service
  <<: *vitae
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }
    kafka: { condition: service_healthy }
  healthcheck:
    test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8080/readyz"]
    interval: 5s
    timeout: 3s
    start_period: 60s

services:
  gateway:
    <<: *service
    command: [serve, gateway]
    ports: ["${PUBLISH:-127.0.0.1:8080}:8080"]
  user:
    <<: *service
    command: [serve, user]
  wallet:
    <<: *service
    command: [serve, wallet]
  order:
    <<: *service
    command: [serve, order]
  payment:
    <<: *service
    command: [serve, payment]
  entitlement:
    <<: *service
    command: [serve, entitlement]
  resume:
    <<: *service
    command: [serve, resume]
  audit:
    <<: *service
    command: [serve, audit]
  sandbox:
    <<: *service
    command: [serve, sandbox]
    profiles: [sandbox]

  migrate:
    <<: *vitae
    command: [migrate]
    depends_on:
      postgres: { condition: service_healthy }

  postgres:
    image: postgres:17
    restart: unless-stopped
    command: [postgres, -c, max_connections=500, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put a secret in .env}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      # Over TCP, because the image's set-up runs a temporary server on the Unix socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, postgres]
      interval: 5s
      start_period: 60s

  redis:
    image: redis:8
    restart: unless-stopped
    command: [redis-server, --appendonly, "yes", --requirepass, "${REDIS_PASSWORD:?put a secret in .env}",
      --maxmemory, 512mb, --maxmemory-policy, volatile-lru]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?put a secret in .env}
    volumes: [redis:/data]
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      start_period: 30s

  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    environment:
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_NODE_ID: "1"
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      # With no replica to hold a copy, each message is flushed before it is acknowledged.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: "1"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1"
    volumes: [kafka:/var/lib/kafka/data]
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:9092", --list]
      interval: 15s
      timeout: 15s
      start_period: 90s

  prometheus:
    image: prom/prometheus:v3.5.0
    profiles: [monitoring]
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./deploy/monitoring:/etc/prometheus:ro", prometheus:/prometheus]

  # It has no account and no password: whoever reaches this host's loopback may look.
  grafana:
    image: grafana/grafana:12.1.0
    profiles: [monitoring]
    restart: unless-stopped
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
    volumes:
      - ./deploy/monitoring/grafana/datasources.yml:/etc/grafana/provisioning/datasources/vitae.yml:ro
      - ./deploy/monitoring/grafana/dashboards.yml:/etc/grafana/provisioning/dashboards/vitae.yml:ro
      - ./deploy/monitoring/grafana/vitae.json:/etc/grafana/provisioning/dashboards/vitae.json:ro

  # Traces come here once .env has VITAE_OTLP_URL=http://jaeger:4318.
  jaeger:
    image: jaegertracing/jaeger:2.10.0
    profiles: [monitoring]
    restart: unless-stopped
    ports: ["127.0.0.1:16686:16686"]

volumes:
  prometheus:
  data:
  postgres:
  redis:
  kafka:
