# The scaled set-up. Put POSTGRES_PASSWORD in a file named .env; see docs/deploying.md.

x-flagdesk: &flagdesk
  build: .
  restart: unless-stopped
  init: true
  env_file:
    - { path: .env, required: false }
  environment:
    DATABASE_URL: postgres://flagdesk:${POSTGRES_PASSWORD:?set it in .env}@postgres/flagdesk
    REDIS_URL: redis://redis:6379/0
    WEB_CONCURRENCY: 2
  volumes: [data:/data, cache:/cache]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

x-every-ten-seconds: &every-ten-seconds
  interval: 10s
  timeout: 5s
  start_period: 60s

services:
  # Healthy only while comments can be scored, so this check covers `scoring` and `beat` too.
  web:
    <<: *flagdesk
    command: serve --only web --host 0.0.0.0
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      <<: *every-ten-seconds
      test:
        - CMD
        - python
        - -c
        - import urllib.request; urllib.request.urlopen("http://127.0.0.1:8000/healthz")

  scoring:
    <<: *flagdesk
    command: serve --only scoring

  delivery:
    <<: *flagdesk
    command: serve --only delivery

  # docker compose --profile discord up
  discord:
    <<: *flagdesk
    command: discord
    profiles: [discord]

  training:
    <<: *flagdesk
    command: serve --only training

  chores:
    <<: *flagdesk
    command: serve --only chores

  beat:
    <<: *flagdesk
    command: serve --only beat

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: flagdesk
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      <<: *every-ten-seconds
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, flagdesk]

  # It only wakes workers, so it keeps nothing on disk.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      <<: *every-ten-seconds
      test: [CMD, redis-cli, ping]

volumes:
  cache:
  data:
  postgres:
