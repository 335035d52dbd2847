import type { PortolanError } from '../../model/errors.js';
import type { Container } from '../../model/resource.js';
import type { LineReader } from './line-buffer.js';
import type { LogStreams } from './log-streams.js';
import type { LogPosition } from './position.js';

/** The graph can show that a container has stopped before its last lines have arrived. */
const LEAVE_DELAY_MS = 1000;
const RETRY_MS = 1000;

/**
 * One container in one subscription. It catches up on a stream of its own, and then joins the shared one. When it is
 * told to leave, it catches up once more, and keeps only its position.
 */
export class LogSource {
  reader: LineReader | null = null;
  problem: PortolanError | null = null;
  #position: LogPosition;
  #skipped = 0;
  #isShared = false;
  #needsCatchUp: boolean;
  #retryAt = 0;
  /** Null while it follows. */
  #leaveAt: number | null = null;

  constructor(
    public container: Container,
    position: LogPosition,
    { needsCatchUp }: { needsCatchUp: boolean },
    readonly streams: LogStreams,
    readonly onChange: (isUrgent: boolean) => void,
  ) {
    this.#position = position;
    this.#needsCatchUp = needsCatchUp;
  }

  get position(): LogPosition {
    return this.reader?.position ?? this.#position;
  }

  get isCatchingUp(): boolean {
    return this.reader !== null && !this.#isShared;
  }

  get hasLeft(): boolean {
    return this.#leaveAt !== null && !this.reader && !this.#needsCatchUp;
  }

  /** True where `update` has to be called again although nothing happens. */
  get waitsForTime(): boolean {
    return this.reader ? this.#isShared && (this.#leaveAt ?? Infinity) < Infinity : !this.hasLeft;
  }

  setFollowing(follows: boolean, now: number): void {
    if (follows && this.hasLeft) this.#needsCatchUp = true;
    this.#leaveAt = follows ? null : (this.#leaveAt ?? now + LEAVE_DELAY_MS);
  }

  /** For a container that is gone: its open stream is the only way to its last lines. */
  leaveAtEndOfStream(): void {
    this.#leaveAt = Infinity;
  }

  /** Changes to the next stream, once the present one has nothing more. */
  update(now: number): void {
    let isLogEnd = false;
    if (this.reader) {
      const { buffer } = this.reader;
      if (buffer.problem !== undefined) this.problem = buffer.problem;
      const leaves = this.#isShared && now >= (this.#leaveAt ?? Infinity);
      if (this.reader.peek() || !(buffer.isEnded || leaves)) return;
      isLogEnd = !this.#isShared && !buffer.problem && this.reader.position === this.#position;
      this.#closeReader();
      this.#needsCatchUp = this.#isShared && !buffer.isEnded;
      if (buffer.isEnded && (this.#isShared || buffer.problem)) this.#retryAt = now + RETRY_MS;
    }
    if (this.hasLeft || now < this.#retryAt) return;
    const shared = this.#needsCatchUp ? null : this.streams.follow(this.container, this.#position, isLogEnd);
    [this.#isShared, this.#needsCatchUp] = [shared !== null, false];
    this.reader = (shared ?? this.streams.catchUp(this.container, this.#position)).openReader(
      this.#position,
      this.onChange,
    );
  }

  takeSkipped(): number {
    const skipped = this.#skipped + (this.reader?.skipped ?? 0);
    this.#skipped = 0;
    if (this.reader) this.reader.skipped = 0;
    return skipped;
  }

  /** Leaves at once. */
  close(): void {
    this.#closeReader();
    [this.#leaveAt, this.#needsCatchUp] = [0, false];
  }

  #closeReader(): void {
    [this.#position, this.#skipped] = [this.position, this.takeSkipped()];
    this.reader?.buffer.closeReader(this.reader);
    this.reader = null;
  }
}
