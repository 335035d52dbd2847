import { buffer } from 'node:stream/consumers';
import { unsupported, type LogPiece, type LogRange } from '../control.js';
import { nullIfMissing } from '../http.js';
import { pathOf, type Instances } from './instances.js';

/** An instance's log is the end of what its console has shown, which LXD keeps in a small buffer. */
export async function* readLog(
  instances: Instances,
  containerId: string,
  { follows, sinceUs }: LogRange,
): AsyncGenerator<LogPiece[], void> {
  if (follows || sinceUs !== undefined)
    throw unsupported(
      "LXD keeps only the end of a console's output, without times, so that cannot be followed.",
    );
  const instance = await instances.get(containerId);
  if (!instance) return;
  const download = instances.client.download(`${pathOf(instance)}/console`, {
    query: { project: instance.project },
  });
  const lines = (await nullIfMissing(buffer(download)))?.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? [];
  yield lines.map((line) => ({
    timeUs: 0,
    stream: 'stdout',
    bytes: Buffer.from(line.replace(/\n$/, ''), 'latin1'),
    endsLine: true,
  }));
}
