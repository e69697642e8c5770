# The team stack. `docker compose up` starts it, and `web` prints the link that creates the first account.
name: goldgate

x-goldgate: &goldgate
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  environment: &environment
    DATABASE_URL: postgresql://goldgate@postgres:5432/goldgate
    PGPASSFILE: /var/lib/goldgate/pgpass
    REDIS_URL: redis://redis:6379/0
    GOLDGATE_URL: ${GOLDGATE_URL:-}
    GOLDGATE_LOG_LEVEL: ${GOLDGATE_LOG_LEVEL:-}
    GOLDGATE_ENDPOINT_HOSTS: ${GOLDGATE_ENDPOINT_HOSTS:-}
    GOLDGATE_ENDPOINT_SECONDS: ${GOLDGATE_ENDPOINT_SECONDS:-}
  volumes:
    - home:/var/lib/goldgate
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  web:
    <<: *goldgate
    command: [goldgate, serve, --host, 0.0.0.0, --port, "8000"]
    ports:
      - ${GOLDGATE_PUBLISH:-127.0.0.1:8000}:8000
    networks: [default, private]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - |
          from http.client import HTTPConnection
          web = HTTPConnection("127.0.0.1", 8000)
          web.request("GET", "/health/")
          raise SystemExit(web.getresponse().status != 200)
      interval: 10s
      timeout: 5s
      start_period: 60s

  # Runs the periodic sweep too, so any number of these is a whole stack.
  worker:
    <<: *goldgate
    command: [goldgate, worker]
    environment:
      <<: *environment
      GOLDGATE_ENDPOINT_KEYS: ${GOLDGATE_ENDPOINT_KEYS:-}
    networks: [default, private] # The default network is its way out to endpoints.
    healthcheck:
      test: [CMD, goldgate, worker, --check]
      interval: 30s
      timeout: 15s
      start_period: 60s

  # Makes this installation's database password on the first start, and ends.
  password:
    build: .
    network_mode: none
    volumes:
      - home:/var/lib/goldgate
    command:
      - sh
      - -ec
      - |
        umask 077
        cd /var/lib/goldgate
        [ -s database-password ] || python -c "import secrets; print(secrets.token_hex(24))" > database-password
        sed "s/^/*:*:*:goldgate:/" database-password > pgpass

  postgres:
    image: postgres:15
    restart: unless-stopped
    # By default its log quotes the statement and the row of every error, and so customers' text.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_USER: goldgate
      POSTGRES_DB: goldgate
      # The image reads this as root, and then runs the server as `postgres`.
      POSTGRES_PASSWORD_FILE: /var/lib/goldgate/database-password
    volumes:
      - database:/var/lib/postgresql/data
      - home:/var/lib/goldgate:ro
    shm_size: 256mb
    networks: [private]
    depends_on:
      password: {condition: service_completed_successfully}
    healthcheck:
      # Over TCP, because the image's set-up runs a temporary server that answers on the socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, goldgate]
      interval: 5s
      timeout: 5s
      start_period: 60s

  # Carries only wake-ups, which the sweep makes up for, so it stores nothing.
  redis:
    image: redis:7
    user: redis
    restart: unless-stopped
    command: [redis-server, --bind, 0.0.0.0, --port, "6379", --save, ""]
    networks: [private]
    healthcheck:
      test: [CMD, redis-cli, -p, "6379", ping]
      interval: 5s
      timeout: 5s

networks:
  private:
    internal: true

volumes:
  database:
  home:
