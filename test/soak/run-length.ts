/** `npm run soak` sets it. Otherwise the runs are short enough for CI. */
export const IS_LONG = process.env.SOAK === 'long';

/** `SOAK_SEED` reruns one seed. */
export function seedsOf({ short, long }: { short: number; long: number }) {
  if (process.env.SOAK_SEED) return [Number(process.env.SOAK_SEED)];
  return Array.from({ length: IS_LONG ? long : short }, (_, n) => n + 1);
}

/** Only there to end a run that hangs. */
export const TIME_LIMIT = { timeout: (IS_LONG ? 240 : 15) * 60_000 };
