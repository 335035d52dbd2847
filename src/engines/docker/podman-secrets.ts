// A Podman container's secrets. Only the command line that created it says where they go.
import { nullIfMissing, route } from '../http.js';
import { libpod, type DockerApi } from './client.js';
import { flagValues, splitAt, type PodmanInspect } from './podman-inspect.js';

/** What Podman 5 shows as the value of a variable that a secret sets. */
const HIDDEN_VALUE = '*******';

interface Secret {
  readonly source: string;
  readonly target: string | undefined;
  readonly isVariable: boolean;
  readonly owner: { readonly UID: number; readonly GID: number; readonly Mode: number };
}

const DEFAULT_OWNER = { UID: 0, GID: 0, Mode: 0o444 };

export function secretsOf(inspect: PodmanInspect): Secret[] {
  const { CreateCommand, Env, Secrets } = inspect.Config;
  if (CreateCommand.length > 0) return flagValues(inspect, 'secret').map(parseSecret);
  const variables = Env.map((pair) => splitAt(pair, '=')).filter(([, value]) => value === HIDDEN_VALUE);
  return [
    ...(Secrets ?? []).map(({ Name, UID, GID, Mode }) => ({
      source: Name,
      target: undefined,
      isVariable: false,
      owner: { UID, GID, Mode },
    })),
    ...variables.map(([name]) => ({
      source: name,
      target: undefined,
      isVariable: true,
      owner: DEFAULT_OWNER,
    })),
  ];
}

/** From a value such as `key,type=env,target=KEY`. */
function parseSecret(flag: string): Secret {
  const options = new Map(
    flag.split(',').map((option) => {
      const [name, value] = splitAt(option, '=');
      return value === undefined ? ['source', name] : [name, value];
    }),
  );
  const numberOf = (name: string, radix: number, fallback: string): number =>
    Number.parseInt(options.get(name) ?? fallback, radix);
  return {
    source: options.get('source') ?? '',
    target: options.get('target'),
    isVariable: options.get('type') === 'env',
    owner: { UID: numberOf('uid', 10, '0'), GID: numberOf('gid', 10, '0'), Mode: numberOf('mode', 8, '444') },
  };
}

/** Without the variables that secrets set. */
export function environmentOf(inspect: PodmanInspect): Record<string, string> {
  const variables = secretsOf(inspect).filter(({ isVariable }) => isVariable);
  const isSecret = (name: string, value: string): boolean =>
    variables.some(
      ({ source, target = source }) => name === target || (name === source && value === HIDDEN_VALUE),
    );
  return Object.fromEntries(
    inspect.Config.Env.flatMap((pair) => {
      const [name, value = ''] = splitAt(pair, '=');
      return isSecret(name, value) ? [] : [[name, value]];
    }),
  );
}

/** The part of a spec that gives the secrets that still exist. */
export async function findSecrets(
  api: DockerApi,
  inspect: PodmanInspect,
): Promise<{ spec: object; isComplete: boolean }> {
  const [all, found] = [secretsOf(inspect), [] as Secret[]];
  for (const secret of all) {
    if ((await nullIfMissing(api.send(libpod('GET', route`/secrets/${secret.source}/json`)))) !== null)
      found.push(secret);
  }
  const [variables, files] = [
    found.filter((each) => each.isVariable),
    found.filter((each) => !each.isVariable),
  ];
  return {
    isComplete: found.length === all.length,
    spec: {
      secrets: files.map(({ source, target, owner }) => ({ Source: source, Target: target, ...owner })),
      secret_env: Object.fromEntries(variables.map(({ source, target = source }) => [target, source])),
    },
  };
}
