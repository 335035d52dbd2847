// `--at`, which makes a listing command answer from an earlier moment.
import type { Command } from 'commander';
import { hasCode, PortolanError } from '../model/errors.js';
import { addClientOptions, Client } from './client.js';
import { printStderr } from './terminal.js';
import { formatTime, parseTime } from './times.js';

export const TIME_HELP = "such as 10m, '2 hours ago' or '2026-01-31 12:00'";
export const GAP_FIELDS = 'runtimeName since until';
export const MOMENT_FIELDS = `time gaps { ${GAP_FIELDS} }`;

export interface Gap {
  readonly runtimeName: string;
  readonly since: string | null;
  readonly until: string | null;
}

export interface Moment {
  readonly time: string;
  readonly gaps: readonly Gap[];
}

/** Sends each query with `@asOf`. */
export class PastClient extends Client {
  constructor(
    { url, token }: Client,
    readonly time: string,
  ) {
    super(url, token);
  }

  override request<T>(query: string, variables?: object): Promise<T> {
    return super.request(query.replace('{', `@asOf(time: "${this.time}") {`), variables);
  }
}

/** Like `addClientOptions`, with `--at`. */
export function addListingOptions(command: Command): () => Promise<Client> {
  command.option('--at <TIME>', `As it was at this time, ${TIME_HELP}`);
  const connect = addClientOptions(command);
  return async () => {
    const { at } = command.opts<{ at?: string }>();
    if (at === undefined) return connect();
    const time = parseTime(at, '--at');
    const client = new PastClient(await connect(), time);
    printGaps(await readMoment(client));
    return client;
  };
}

async function readMoment(client: PastClient): Promise<Moment> {
  try {
    return (await client.request<{ moment: Moment }>(`query { moment { ${MOMENT_FIELDS} } }`)).moment;
  } catch (error) {
    if (!hasCode(error, 'REVISION_EXPIRED')) throw error;
    // The server's message has them in UTC.
    const [time, start] = [client.time, String(error.extensions.historyStart)].map(formatTime);
    throw new PortolanError(
      error.code,
      `${time} is outside the history, which runs from ${start} until now.`,
    );
  }
}

export function describeGap({ runtimeName, since, until }: Gap): string {
  return `${runtimeName} was not watched${since ? ` from ${formatTime(since)}` : ''} until ${until ? formatTime(until) : 'now'}.`;
}

export function printGaps({ time, gaps }: Moment): void {
  for (const gap of gaps)
    printStderr(`${describeGap(gap)} So its state at ${formatTime(time)} is not known.`);
}
