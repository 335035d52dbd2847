// Logs, usage and actions, as a test's client asks for them.
import { Stream, type Client, type Transport } from './client.js';

const BATCH = 'lines { containerName stream text partial at } cursor skipped problems { containerName code }';
export const LOGS = `query ($filter: LogFilter!, $last: Int) { logs(filter: $filter, last: $last) { ${BATCH} } }`;
export const FOLLOW_LOGS = `subscription ($filter: LogFilter!, $last: Int, $after: String, $follow: Boolean) {
  logs(filter: $filter, last: $last, after: $after, follow: $follow) { ${BATCH} }
}`;
export const EXEC = `mutation ($input: ExecInput!) {
  containerExec(input: $input) { exitCode stdout stderr timedOut stillRuns truncated }
}`;
export const USAGE = `query ($filter: ContainerFilter) {
  usage(filter: $filter) { container { containerName } cpuPercent memoryBytes networkReceivedBytes processes problem }
}`;

export const textsOf = ({ lines }): string[] => lines.map(({ text }) => text);
export const numbered = (count: number, prefix = '') =>
  Array.from({ length: count }, (_, n) => `${prefix}${n + 1}`);
export const actionOf = (action: string, ref: string, args = '') =>
  `mutation { result: container${action}(ref: "${ref}" ${args}) { resource { ... on ContainerInstance { state startedAt pid } } } }`;

export function controlLookups({ client }: { client: Client }) {
  return {
    logs: async (containers: object, { last = 100, ...more }: any = {}) =>
      (await client.query(LOGS, { filter: { containers, ...more }, last })).logs,
    follow(
      containers: object,
      { last = 100, after, follow = true, ...more }: any = {},
      transport?: Transport,
    ) {
      const stream = client.subscribe(
        FOLLOW_LOGS,
        { filter: { containers, ...more }, last, after, follow },
        transport,
        new Stream(),
      );
      return Object.assign(stream, {
        texts: (): string[] => stream.items.flatMap(textsOf),
        cursor: (): string => stream.items.at(-1)?.cursor,
      });
    },
    exec: async (container: string, command: string[], more = {}) =>
      (await client.query(EXEC, { input: { container, command, ...more } })).containerExec,
    act: async (action: string, ref: string, args = '') =>
      (await client.query(actionOf(action, ref, args))).result.resource,
    usage: async (filter = {}) => (await client.query(USAGE, { filter })).usage,
  };
}
