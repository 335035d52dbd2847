# Any image with Node 20.19 or later and glibc will do. The one that builds also needs npm.
ARG NODE_IMAGE=node:22-bookworm-slim
ARG BUILD_IMAGE=${NODE_IMAGE}

FROM ${BUILD_IMAGE} AS packages
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund

FROM packages AS build
COPY . .
RUN npm run prepare

FROM packages AS needed
# --omit=dev would keep prisma and typescript, which are optional peers of @prisma/client.
RUN npm pkg delete devDependencies && npm prune --legacy-peer-deps --ignore-scripts --no-audit --no-fund \
  && find node_modules -type f \( -name '*.map' -o -name '*.d.ts' -o -name '*.d.mts' -o -name '*.d.cts' \) -delete

FROM ${NODE_IMAGE}
# Applying a fork's commits needs git. An image without apt has to bring its own.
RUN if ! command -v git && command -v apt-get; then \
    apt-get update && apt-get install -y --no-install-recommends git && rm -rf /var/lib/apt/lists/*; \
  fi
WORKDIR /app
COPY --from=needed /app/node_modules node_modules
COPY package.json ./
COPY proto proto
COPY prisma/migrations prisma/migrations
COPY --from=build /app/dist dist
RUN ln -s /app/dist/cli/main.js /usr/local/bin/portolan && mkdir -m 700 /data

# It runs as root: an engine's socket is as good as that, and a restore has to set the owners of files.
ENV NODE_ENV=production PORTOLAN_HOST=0.0.0.0 PORTOLAN_PORT=4000 PORTOLAN_DATA_DIR=/data
VOLUME /data
EXPOSE 4000
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORTOLAN_PORT}/readyz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["portolan"]
CMD ["serve"]
