// Cuts the replies to `logs?timestamps=true` into pieces. Each piece starts with its time and a space.
import type { LogPiece, OutputStream } from '../control.js';
import { EngineFailure } from '../failures.js';
import { LogTimes } from '../log-times.js';
import { FRAME_HEADER_BYTES, STANDARD_ERROR } from './frames.js';

const [NEWLINE, SPACE] = [0x0a, 0x20];
/** The stream on which Docker reports that it could not go on reading. */
const ENGINE_ERROR = 3;
/** Engines split lines at 16 KB or less. Some versions of Podman join the pieces again. */
const MAX_PIECE_BYTES = 16 * 1024 * 1024;

export interface LogParser {
  push(chunk: Buffer): LogPiece[];
  end(): LogPiece[];
}

function unreadableLog(reason: string): EngineFailure {
  return new EngineFailure('failed', `The engine's log cannot be read: ${reason}.`);
}

function pieceOf(times: LogTimes, stream: OutputStream, bytes: Buffer, start: number, end: number): LogPiece {
  const space = bytes.indexOf(SPACE, start);
  const timeUs = space >= 0 && space < end ? times.parse(bytes.toString('latin1', start, space)) : Number.NaN;
  if (Number.isNaN(timeUs)) throw unreadableLog('a record has no time');
  const endsLine = bytes[end - 1] === NEWLINE;
  return { timeUs, stream, bytes: bytes.subarray(space + 1, end - Number(endsLine)), endsLine };
}

/** Each frame is one piece. */
export class FramedLogParser implements LogParser {
  readonly #times = new LogTimes();
  #rest: Buffer = Buffer.alloc(0);

  push(chunk: Buffer): LogPiece[] {
    const bytes = this.#rest.length > 0 ? Buffer.concat([this.#rest, chunk]) : chunk;
    const pieces: LogPiece[] = [];
    let offset = 0;
    while (offset + FRAME_HEADER_BYTES <= bytes.length) {
      const [start, length] = [offset + FRAME_HEADER_BYTES, bytes.readUInt32BE(offset + 4)];
      if (length > MAX_PIECE_BYTES) throw unreadableLog('a record is too long');
      if (start + length > bytes.length) break;
      if (bytes[offset] === ENGINE_ERROR)
        throw unreadableLog(bytes.toString('utf8', start, start + Math.min(length, 300)).trim());
      const stream = bytes[offset] === STANDARD_ERROR ? 'stderr' : 'stdout';
      offset = start + length;
      pieces.push(pieceOf(this.#times, stream, bytes, start, offset));
    }
    this.#rest = bytes.subarray(offset);
    return pieces;
  }

  end(): LogPiece[] {
    if (this.#rest.length > 0) throw unreadableLog('it ends within a record');
    return [];
  }
}

/** Docker writes nine decimals and UTC, so these times sort as text. */
const TIME_LENGTH = 31;
const LINE_END_OR_TIME = /\n|\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{9}Z /g;
const MAX_CLOCK_DIFFERENCE_MS = 5 * 60_000;

/**
 * For a container with a TTY, Docker sends no frames. A piece then ends with a line end, or where the next one's time
 * starts. A time that the program itself has printed is told apart by being earlier than the piece's, or in the future.
 */
export class TerminalLogParser implements LogParser {
  readonly #times = new LogTimes();
  #rest: Buffer = Buffer.alloc(0);

  push(chunk: Buffer): LogPiece[] {
    const bytes = Buffer.concat([this.#rest, chunk]);
    const text = bytes.toString('latin1');
    const latest = new Date(Date.now() + MAX_CLOCK_DIFFERENCE_MS).toISOString();
    const pieces: LogPiece[] = [];
    let start = 0;
    for (const { 0: found, index } of text.matchAll(LINE_END_OR_TIME)) {
      const isNextTime = index > start && found >= text.slice(start, start + TIME_LENGTH) && found < latest;
      if (found !== '\n' && !isNextTime) continue;
      const end = found === '\n' ? index + 1 : index;
      pieces.push(pieceOf(this.#times, 'stdout', bytes, start, end));
      start = end;
    }
    this.#rest = bytes.subarray(start);
    if (this.#rest.length > MAX_PIECE_BYTES) throw unreadableLog('a record is too long');
    return pieces;
  }

  end(): LogPiece[] {
    const rest = this.#rest;
    return rest.length > 0 ? [pieceOf(this.#times, 'stdout', rest, 0, rest.length)] : [];
  }
}
