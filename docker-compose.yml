# Portolan and PostgreSQL, watching this host's Docker. See docs/deploying.md.
services:
  portolan:
    build:
      context: .
      args:
        NODE_IMAGE: ${NODE_IMAGE:-node:22-bookworm-slim}
        BUILD_IMAGE: ${BUILD_IMAGE:-node:22-bookworm-slim}
    restart: unless-stopped
    # A restore that is under way is seen through before the server stops.
    stop_grace_period: 5m
    depends_on:
      postgres:
        condition: service_healthy
    ports:
      - 127.0.0.1:${PORTOLAN_PORT:-4000}:${PORTOLAN_PORT:-4000}
    environment:
      PORTOLAN_PORT: ${PORTOLAN_PORT:-4000}
      PORTOLAN_DATABASE_URL: postgresql://portolan@localhost/portolan?host=/var/run/postgresql
      PORTOLAN_RUNTIME: docker=unix:///var/run/docker.sock
      PORTOLAN_NO_AUTO_DETECT: 'true'
      PORTOLAN_HOST_ROOT: /host
      PORTOLAN_HOST_NAME: ${PORTOLAN_HOST_NAME:-}
      PORTOLAN_ALLOW_HOST: ${PORTOLAN_ALLOW_HOST:-}
      PORTOLAN_ALLOW_ORIGIN: ${PORTOLAN_ALLOW_ORIGIN:-}
    volumes:
      - ${DOCKER_SOCKET:-/var/run/docker.sock}:/var/run/docker.sock
      # Writable, because a restore writes volumes and registered directories.
      - /:/host
      - data:/data
      - database-socket:/var/run/postgresql

  postgres:
    image: ${POSTGRES_IMAGE:-postgres:17-bookworm}
    restart: unless-stopped
    # With no network there is no password to keep: only the two containers have its socket.
    network_mode: none
    environment:
      POSTGRES_USER: portolan
      POSTGRES_HOST_AUTH_METHOD: trust
    healthcheck:
      # Over TCP, since the socket already answers while the database is being made.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=portolan]
      interval: 5s
      start_period: 60s
    volumes:
      - database:/var/lib/postgresql/data
      - database-socket:/var/run/postgresql

volumes:
  data:
  database:
  database-socket:
