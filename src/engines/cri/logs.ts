// CRI has no call for a log. It names a file, with a line for each piece: its time, stream, P or F, and bytes.
import { open, stat, type FileHandle } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, messageOf } from '../../model/errors.js';
import { unsupported, type LogPiece, type LogRange } from '../control.js';
import { LogTimes } from '../log-times.js';
import type { CriClient } from './client.js';

const POLL_MS = 250;
const CHUNK_BYTES = 64 * 1024;
const RECORD = /^(\S+) (stdout|stderr) ([PF])\S*(?: (.*))?$/s;

/** Like `kubectl logs`, it leaves out the files that were rotated away before it began. */
export async function* readLog(
  client: CriClient,
  containerId: string,
  { follows }: LogRange,
  signal: AbortSignal,
): AsyncGenerator<LogPiece[], void> {
  const found = await client.findContainer(containerId);
  if (!found) return;
  if (!found.status.logPath) throw unsupported('It was created without a log file.');
  const path = client.channel.options.host.toLocalPath(found.status.logPath);
  const isRunning = async (): Promise<boolean> => (await client.listStates()).get(containerId) === 'RUNNING';

  for (let isRotated = true; isRotated;) {
    const file = await open(path).catch((error: unknown) => {
      if (codeOf(error) === 'ENOENT') return null;
      throw unsupported(`CRI's logs are files, and the server cannot read this one: ${messageOf(error)}`);
    });
    if (!file) return;
    try {
      const [reader, { ino }] = [new RecordReader(file), await file.stat()];
      for (let isLast = !follows; ;) {
        yield* reader.readToEnd(signal);
        if (isLast) break;
        await sleep(POLL_MS, undefined, { signal });
        isLast = (await stat(path).catch(() => ({ ino }))).ino !== ino || !(await isRunning());
      }
      isRotated = follows && (await stat(path).catch(() => ({ ino }))).ino !== ino;
    } finally {
      await file.close();
    }
  }
}

class RecordReader {
  readonly #times = new LogTimes();
  #rest = '';

  constructor(readonly file: FileHandle) {}

  async *readToEnd(signal: AbortSignal): AsyncGenerator<LogPiece[], void> {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    for (let size; !signal.aborted && (size = (await this.file.read(buffer)).bytesRead) > 0;) {
      const records = (this.#rest + buffer.toString('latin1', 0, size)).split('\n');
      this.#rest = records.pop() ?? '';
      yield records.flatMap((record) => this.#pieceOf(record) ?? []);
    }
    signal.throwIfAborted();
  }

  /** Null for a record that a crash has damaged. */
  #pieceOf(record: string): LogPiece | null {
    const [, time = '', stream, tag, text = ''] = RECORD.exec(record) ?? [];
    const timeUs = this.#times.parse(time);
    if (Number.isNaN(timeUs)) return null;
    return {
      timeUs,
      stream: stream === 'stderr' ? stream : 'stdout',
      bytes: Buffer.from(text, 'latin1'),
      endsLine: tag === 'F',
    };
  }
}
