FROM lab/base:1 AS node
COPY node /usr/local/bin/
COPY lib /usr/local/lib/

FROM node AS node-build
COPY npm /usr/local/lib/node_modules/npm
COPY cache /root/.npm
RUN ln -s /usr/local/lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm
# The cache is keyed by it.
ARG REGISTRY
ENV npm_config_registry=$REGISTRY npm_config_offline=true

FROM lab/base-postgres:1 AS postgres
ENV PATH=/usr/lib/postgresql/15/bin:$PATH PGDATA=/var/lib/postgresql/data
# No package's scripts have run, so the user is not there yet.
RUN echo 'postgres:x:999:999::/var/lib/postgresql:/bin/sh' >>/etc/passwd \
  && install -d -o postgres -m 700 $PGDATA && install -d -o postgres -m 3777 /var/run/postgresql
COPY start-postgres /usr/local/bin/
USER postgres
STOPSIGNAL SIGINT
CMD ["start-postgres"]
