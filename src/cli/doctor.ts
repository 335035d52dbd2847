import { diagnose, type Diagnosis } from '../engines/discovery/diagnose.js';
import { configuredLocation, thisMachine } from '../engines/discovery/locations.js';
import type { Settings } from '../server/settings.js';
import { print, printJson, printTable, type Cell } from './terminal.js';

/** Needs no server. Exits with 1 if no engine is reachable. */
export async function runDoctor(
  { runtime, noAutoDetect, engineTimeout }: Pick<Settings, 'runtime' | 'noAutoDetect' | 'engineTimeout'>,
  json: boolean,
): Promise<void> {
  const report = await diagnose(
    runtime.map(configuredLocation),
    noAutoDetect ? null : thisMachine(),
    engineTimeout,
  );
  const healthy = report.engines.some(({ status }) => status === 'ok');
  process.exitCode = healthy ? 0 : 1;
  if (json) return printJson(report);

  const rows = report.engines.map((each) => [statusCell(each), each.engineName, each.endpoint, each.source]);
  if (rows.length > 0) printTable(['STATUS', 'ENGINE', 'ENDPOINT', 'FROM'], rows);
  const findings = report.engines.flatMap(({ status, detail }) => (status === 'absent' ? [] : [detail]));
  print();
  for (const line of [...findings, ...report.problems]) print(line);
  if (!healthy) print('No engine answers. Start one, or name one with --runtime TYPE=ENDPOINT.');
}

function statusCell({ status }: Diagnosis): Cell {
  return {
    text: status,
    style: ({ ok: 'green', failed: 'red', absent: 'dim', duplicate: 'dim' } as const)[status],
  };
}
