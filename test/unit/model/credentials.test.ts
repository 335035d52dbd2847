import { expect, test } from 'vitest';
import { isCredential, maskValues } from '../../../src/model/credentials.js';

const split = (label: string) => /^([^=]*)=(.*)$/s.exec(label)!.slice(1) as [string, string];

test.each([
  'traefik.http.middlewares.a.basicauth.users=admin:plain',
  'traefik.http.middlewares.a.digestauth.users[0]=admin:realm:0123abcd',
  'traefik.http.middlewares.a.headers.customrequestheaders.Authorization=x',
  'APP_API_KEY=x',
  'apiKey=x',
  'DB_PASS=x',
  'PGPASSWORD=x',
  'homepage.widget.key=x',
  'homepage.widget.password=x',
  'com.example.secrets.db=x',
  'NPM_AUTH=x',
  'backup.target=postgres://u:PASSWORD@db/x',
  'backup.target=redis://:a/b@cache',
  'source=https://0123456789abcdef0123@example.org/shop.git',
  'db=shop:x@tcp(db:3306)/shop',
  'db=Server=db;User Id=sa;Password=x;',
  'ping=https://example.org/hook?a=1&access_token=x',
  'notify=https://hooks.slack.com/services/T0/B0/x',
  'caddy.basic_auth.bob=x',
  'user=bob:$apr1$H6uskkkW$IgXLP6ewTrSuBkTrqE8wj/',
  'header=Bearer 0123456789abcdef',
  'header=Basic Ym9iOmh1bnRlcjI=',
  'tls=-----BEGIN OPENSSH PRIVATE KEY-----\nAAAA',
  'session=eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln',
  `note=ghp_${'a'.repeat(36)}`,
  'devcontainer.metadata=[{"containerEnv":{"A":"1","GITHUB_TOKEN":"x"}}]',
  'job=backup --verbose --password x',
  'job=sh -c "PGPASSWORD=x pg_dump"',
  'job=mysqldump -u root -phunter2 shop',
  'options=username=u,pass=x',
])('%j is a credential', (label) => {
  expect(isCredential(...split(label))).toBe(true);
});

test.each([
  'com.docker.compose.project=secret-santa',
  'com.docker.compose.service=token',
  'com.docker.compose.depends_on=token:service_started:false,db:service_healthy:true',
  `com.docker.compose.config-hash=${'0123456789abcdef'.repeat(4)}`,
  'com.docker.compose.project.config_files=/srv/password-manager/compose.yml',
  'org.opencontainers.image.source=https://example.org:8443/shop',
  'org.opencontainers.image.authors=Team <team@example.org>',
  'org.opencontainers.image.description=Basic authentication, and a store for your passwords',
  `org.opencontainers.image.base.name=example.org/base:1@sha256:${'a'.repeat(64)}`,
  'traefik.http.routers.token.rule=Host(`auth.example.org`)',
  'traefik.http.routers.web.middlewares=auth,basicauth@file',
  'traefik.http.middlewares.a.basicauth.usersfile=/run/secrets/users',
  'traefik.http.middlewares.a.basicauth.realm=shop',
  'traefik.http.middlewares.a.forwardauth.address=http://auth:9091/verify',
  'traefik.http.services.web.loadbalancer.passhostheader=true',
  'com.example.token-service.owner=payments',
  'com.example.auth.team=identity',
  'DB_PASSWORD_FILE=/run/secrets/db',
  'uses.secrets=true',
  'cache.key=v2',
  'source=ssh://git@example.org/shop.git',
  'job=backup --password $PASSWORD --token-file /run/token',
  'io.k8s.description=Keys, tokens and secrets',
])('%j is an ordinary label', (label) => {
  expect(isCredential(...split(label))).toBe(false);
});

test.each([
  [
    'mount //nas/a:/v/_data, data: username=u,pass=a b: c,key=d: no such device',
    'mount //nas/a:/v/_data, data: ***: no such device',
  ],
  ['mount a:/b, data: pass=cut sho', 'mount a:/b, data: ***'],
  ['bad option "pass=a b" in /x', 'bad option "pass=***" in /x'],
  ['exit 32: -o user=u,pw=a,b failed', 'exit 32: -o user=*** failed'],
  ['dial smb://u:hunter2@nas/a: refused', 'dial smb://u:***@nas/a: refused'],
  ['No such image: shop:1', 'No such image: shop:1'],
])('the message %j is shown as %j', (message, masked) => {
  expect([maskValues(message), maskValues(masked)]).toEqual([masked, masked]);
});
