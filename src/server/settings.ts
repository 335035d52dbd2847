// The one table of settings. Each is a flag of `serve`, and the variable PORTOLAN_<FLAG>.
import envPaths from 'env-paths';
import { badInput } from '../model/errors.js';
import { withoutCredentials } from '../model/secrets.js';
import { DEFAULT_HELPER_IMAGE } from '../snapshots/access/helpers.js';
import type { Environment } from './data-directory.js';
import * as value from './setting-values.js';

export interface Setting<T> {
  /** The value's name in the help. Null for a switch. */
  readonly placeholder: string | null;
  readonly description: string;
  /** How the help shows its default. */
  readonly shownDefault?: string;
  readonly repeatable?: boolean;
  readonly read: (texts: readonly string[], parse: <V>(parser: value.Parse<V>, text: string) => V) => T;
}

function single<T>(
  placeholder: string,
  parser: value.Parse<T>,
  fallback: string,
  description: string,
): Setting<T> {
  return {
    placeholder,
    description,
    shownDefault: fallback,
    read: (texts, parse) => parse(parser, texts.at(-1) ?? fallback),
  };
}

function optional<T>(
  placeholder: string,
  parser: value.Parse<T>,
  description: string,
): Setting<T | undefined> {
  return {
    placeholder,
    description,
    read: (texts, parse) => texts.map((text) => parse(parser, text)).at(-1),
  };
}

function repeatable<T>(placeholder: string, parser: value.Parse<T>, description: string): Setting<T[]> {
  return {
    placeholder,
    description,
    repeatable: true,
    read: (texts, parse) => texts.map((text) => parse(parser, text)),
  };
}

function toggle(description: string): Setting<boolean> {
  return {
    placeholder: null,
    description,
    read: (texts, parse) => parse(value.boolean, texts.at(-1) ?? 'false'),
  };
}

const count = value.integer(1);
/** Longer than this overflows a timer. */
const interval = value.duration('24d');
const age = value.duration('100y');

export const SETTINGS = {
  port: single('N', value.integer(0, 65_535), '4000', 'The port to listen on; 0 picks a free one'),
  host: single('ADDRESS', value.listenAddress, '127.0.0.1', 'The address to listen on'),
  dataDir: {
    ...single(
      'DIR',
      value.path,
      envPaths('portolan', { suffix: '' }).data,
      'Where the tokens, the snapshots and the SQLite database are kept',
    ),
    shownDefault: "the user's data directory",
  },
  databaseUrl: optional(
    'URL',
    value.database,
    'postgresql://... or file:PATH, in place of SQLite in the data directory',
  ),
  runtime: repeatable(
    'TYPE=ENDPOINT',
    value.runtime,
    'An engine to watch, such as docker=unix:///run/docker.sock',
  ),
  noAutoDetect: toggle('Do not look for engines'),
  hostName: {
    ...optional('NAME', value.word, 'What this machine is called in the graph'),
    shownDefault: 'its host name, which under --host-root is in /etc/hostname there',
  },
  hostRoot: single(
    'DIR',
    value.directory,
    '/',
    "Where the host's file system is seen, if the server runs in a container",
  ),
  sharedPath: repeatable('DIR', value.path, 'A host directory that an engine in a VM has at the same path'),
  noAuth: toggle('Ask for no token; only on a loopback address'),
  shareLogs: toggle("Let the read token read containers' logs, which may hold secrets"),
  allowOrigin: repeatable('ORIGIN', value.origin, "A frontend's origin that may call the API"),
  allowHost: repeatable(
    'NAME',
    value.hostName,
    "Another name that the server is reached by, such as a proxy's",
  ),
  staleTtl: single('DURATION', age, '7d', 'How long what was discovered in an unreachable runtime is kept'),
  history: single('DURATION', age, '7d', 'How long the log keeps an entry'),
  maxHistoryEntries: single('N', count, '1000000', 'The most entries that the log keeps'),
  resyncInterval: single(
    'DURATION',
    interval,
    '30s',
    'The least time between comparisons of the graph with an engine',
  ),
  engineTimeout: single('DURATION', interval, '30s', 'How long an engine may take to answer'),
  probeVersions: single(
    'WHEN',
    value.oneOf(['auto', 'never']),
    'auto',
    'Whether a well-known tool may be run to ask for its version: auto or never',
  ),
  probeTimeout: single('DURATION', interval, '5s', 'How long a tool may take to print its version'),
  helperImage: single(
    'IMAGE',
    value.word,
    DEFAULT_HELPER_IMAGE,
    'The image through which files are reached where the server cannot. It needs Node 20.12 or later, and glibc',
  ),
  snapshotRetention: single('DURATION', age, '30d', "How long an undo and a closed sandbox's snapshots stay"),
  pageSize: single('N', count, '100', 'The size of a page where `first` is left out'),
  maxPageSize: single('N', count, '10000', 'The largest page'),
  maxRequestSize: single('SIZE', value.size, '1mb', 'The largest request or WebSocket message'),
  maxExecOutput: single(
    'SIZE',
    value.size,
    '1mb',
    "The most that is kept of each of a command's two output streams",
  ),
  maxTokenForks: single(
    'N',
    value.integer(0),
    '8',
    'The most open forks that a sandbox token may bring its sandbox to',
  ),
  maxTokenDisk: single(
    'SIZE',
    value.size,
    '10gb',
    "The disk for a sandbox token's forks, checkpoints and undos",
  ),
  maxDepth: single('N', count, '15', 'The deepest query; introspection passes'),
  maxTokens: single('N', count, '10000', 'The most lexical tokens in a query'),
  maxObjects: single('N', count, '100000', 'The most objects in one response'),
  maxBusyTime: single('DURATION', interval, '5s', 'The most CPU time that one query may use without a pause'),
  maxSubscriptions: single('N', count, '100', 'The most operations under way on one WebSocket'),
  maxSendBuffer: single(
    'SIZE',
    value.size,
    '32mb',
    'The most bytes that may wait for one client before it is disconnected. Four times that may wait for all',
  ),
  maxBacklog: single(
    'N',
    count,
    '10000',
    'The most log entries that a subscriber may fall behind before it is reset',
  ),
  logLevel: single(
    'LEVEL',
    value.oneOf(['error', 'warn', 'info', 'debug', 'silent']),
    'info',
    'What to write to standard error: error, warn, info, debug or silent',
  ),
  logFormat: single(
    'FORMAT',
    value.oneOf(['auto', 'json', 'text']),
    'auto',
    'json, text, or auto: text on a terminal and JSON elsewhere',
  ),
} satisfies Record<string, Setting<unknown>>;

export type SettingName = keyof typeof SETTINGS;
export type Settings = { readonly [Name in SettingName]: ReturnType<(typeof SETTINGS)[Name]['read']> };
/** What was typed for each flag, in order. A switch has `true`. */
export type Flags = Partial<Record<SettingName, readonly string[]>>;

export const SETTING_NAMES = Object.keys(SETTINGS) as SettingName[];

export function flagOf(name: SettingName): string {
  return `--${name.replaceAll(/[A-Z]/g, '-$&').toLowerCase()}`;
}

export function variableOf(name: SettingName): string {
  return `PORTOLAN_${name.replaceAll(/[A-Z]/g, '_$&').toUpperCase()}`;
}

/** A flag wins over its variable. An empty variable counts as unset, and a list in one is separated by commas. */
export function readSetting<Name extends SettingName>(
  name: Name,
  flags: Flags,
  env: Environment,
): Settings[Name] {
  const setting: Setting<unknown> = SETTINGS[name];
  const variable = env[variableOf(name)] ?? '';
  const fromEnv = (setting.repeatable ? variable.split(',') : [variable]).filter((text) => text.trim());
  const source = flags[name] || fromEnv.length === 0 ? flagOf(name) : variableOf(name);

  return setting.read(flags[name] ?? fromEnv, (parser, text) => {
    try {
      return parser(text.trim(), source);
    } catch (error) {
      if (!(error instanceof value.InvalidValue)) throw error;
      throw badInput(
        source,
        `${source} must be ${error.message}, not ${JSON.stringify(withoutCredentials(text))}.`,
      );
    }
  }) as Settings[Name];
}

export function readSettings(flags: Flags, env: Environment): Settings {
  const settings = Object.fromEntries(
    SETTING_NAMES.map((name) => [name, readSetting(name, flags, env)]),
  ) as Settings;
  if (settings.noAuth && !isLoopback(settings.host)) {
    throw badInput(
      '--no-auth',
      `--no-auth is only for a loopback address, and ${settings.host} is none. Drop one of the two.`,
    );
  }
  return { ...settings, pageSize: Math.min(settings.pageSize, settings.maxPageSize) };
}

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d+){3}|::1)$/.test(host);
}
