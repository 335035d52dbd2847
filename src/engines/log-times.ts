const [DOT, ZERO] = [0x2e, 0x30];
/** The length of `2026-01-31T12:00:00`. */
const SECONDS_LENGTH = 19;

/** Reads the RFC 3339 times in a log. `Date.parse` is slow and stops at milliseconds, so it gets each second once. */
export class LogTimes {
  #second = '';
  #secondUs = Number.NaN;

  /** Microseconds since 1970, or NaN. */
  parse(text: string): number {
    let [end, fractionUs] = [SECONDS_LENGTH, 0];
    if (text.charCodeAt(end) === DOT)
      for (
        let weight = 100_000, digit;
        (digit = text.charCodeAt(++end) - ZERO) >= 0 && digit <= 9;
        weight /= 10
      )
        if (weight >= 1) fractionUs += digit * weight;
    const second = text.slice(0, SECONDS_LENGTH) + text.slice(end);
    if (second !== this.#second) {
      const isTime = /^\d{4}-\d\d-\d\dT[\d:]{8}(Z|[+-][\d:]{5})$/.test(second);
      [this.#second, this.#secondUs] = [second, isTime ? Date.parse(second) * 1000 : Number.NaN];
    }
    return this.#secondUs + fractionUs;
  }
}
