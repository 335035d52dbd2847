/** Lines that trickle in are collected for this long, so that not each becomes a batch. */
const COLLECT_MS = 20;

/** Wakes one waiter: at once if a call is urgent, and else a moment after the first call. */
export class Alarm {
  #isDue = false;
  #timer: NodeJS.Timeout | undefined;
  #wake: (() => void) | undefined;

  readonly ring = (isUrgent: boolean): void => {
    if (!isUrgent) {
      this.#timer ??= setTimeout(this.ring, COLLECT_MS, true);
      return;
    }
    this.#isDue = true;
    this.#wake?.();
  };

  /** Returns at once if it has rung since the last wait. */
  async wait(): Promise<void> {
    if (!this.#isDue) await new Promise<void>((resolve) => (this.#wake = resolve));
    clearTimeout(this.#timer);
    [this.#isDue, this.#timer, this.#wake] = [false, undefined, undefined];
  }
}
