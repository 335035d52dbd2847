import { once } from 'node:events';
import type { Command } from 'commander';
import { badInput, type ErrorCode } from '../model/errors.js';
import { addClientOptions, type ClientOptions } from './client.js';
import { NAME_HELP, resolveFilter } from './container-refs.js';
import { exitCodeOf } from './failures.js';
import { safeOutput, showsColours } from './program-output.js';
import { subscribeResuming } from './subscribe.js';
import { printJson, printStderr, render } from './terminal.js';
import { parseTime } from './times.js';

interface LogsOptions extends ClientOptions {
  readonly follow?: true;
  readonly tail?: string;
  readonly since?: string;
  readonly until?: string;
  readonly timestamps?: true;
  readonly grep?: string;
}

interface Line {
  readonly containerName?: string;
  readonly at?: string | null;
  readonly stream: 'STDOUT' | 'STDERR';
  readonly text: string;
  readonly partial: boolean;
}

interface Batch {
  readonly lines: readonly Line[];
  readonly cursor: string;
  readonly skipped: number;
  readonly problems: readonly {
    readonly containerName: string;
    readonly code: ErrorCode;
    readonly message: string;
  }[];
}

export function addLogsCommand(program: Command): void {
  const command = program
    .command('logs')
    .description('Print the logs of containers or of a whole project, merged by time')
    .argument('<name...>', NAME_HELP)
    .option('-f, --follow', 'Go on with new lines, also after a restart')
    .option(
      '-n, --tail <N>',
      "Start with the last N lines, up to the server's --max-page-size (default: all)",
    )
    .option('--since <TIME>', "Only lines from then on: 10m, '2 hours ago', '2026-01-31 12:00'")
    .option('--until <TIME>', 'Only lines up to then')
    .option('--grep <TEXT>', 'Only lines with this plain text, in any letter case')
    .option('-t, --timestamps', "Print each line's time");
  const connect = addClientOptions(command);
  command.action(async (names: string[], options: LogsOptions) => {
    const last = parseTail(options.tail);
    const [since, until] = (['since', 'until'] as const).map((flag) =>
      options[flag] === undefined ? undefined : parseTime(options[flag], `--${flag}`),
    );
    const client = await connect();
    const { filter: containers, isSingle } = await resolveFilter(client, names);
    const fields = options.json
      ? 'resourceId containerName at'
      : `${isSingle ? '' : 'containerName'} ${options.timestamps ? 'at' : ''}`;
    const query = `subscription ($filter: LogFilter!, $last: Int, $after: String, $follow: Boolean) {
      logs(filter: $filter, last: $last, after: $after, follow: $follow) {
        lines { ${fields} stream text partial } cursor skipped problems { containerName code message }
      }
    }`;
    const variables = {
      filter: { containers, since, until, contains: options.grep },
      last,
      follow: options.follow ?? false,
    };
    const batches = subscribeResuming<{ logs: Batch }>(client, query, variables, ({ logs }) => ({
      ...variables,
      after: logs.cursor,
    }));

    let reported: string[] = [];
    for await (const { logs } of batches) {
      if (logs.skipped > 0) printStderr(`${logs.skipped} lines were skipped.`);
      if (options.json) for (const line of logs.lines) printJson(line, 0);
      else printLines(logs.lines, isSingle);
      for (const output of [process.stdout, process.stderr])
        if (output.writableNeedDrain) await once(output, 'drain');
      const problems = logs.problems.map(({ containerName, message }) => `${containerName}: ${message}`);
      for (const problem of problems) if (!reported.includes(problem)) printStderr(problem);
      reported = problems;
      process.exitCode = logs.problems[0] ? exitCodeOf(logs.problems[0]) : 0;
    }
  });
}

function parseTail(text = 'all'): number | null {
  if (text.trim().toLowerCase() === 'all') return null;
  if (/^\d{1,9}$/.test(text.trim())) return Number(text);
  throw badInput('--tail', `--tail must be a number or all, not ${JSON.stringify(text)}.`);
}

/** Each stream goes to ours of the same name, as with Docker. Lines are written in runs, since each write blocks. */
function printLines(lines: readonly Line[], isSingle: boolean): void {
  const outputs = { STDOUT: process.stdout, STDERR: process.stderr };
  const colours = { STDOUT: showsColours(process.stdout), STDERR: showsColours(process.stderr) };
  let run = '';
  for (const [index, { containerName, at, stream, text, partial }] of lines.entries()) {
    const name = containerName === undefined ? '' : `${render({ text: containerName, style: 'cyan' })} | `;
    const goesOn = partial && isSingle && at === undefined;
    run += `${name}${at ? `${at} ` : ''}${safeOutput(text, colours[stream])}${goesOn ? '' : '\n'}`;
    if (lines[index + 1]?.stream === stream) continue;
    outputs[stream].write(run);
    run = '';
  }
}
