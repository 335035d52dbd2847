const FORMATS = ['byte', 'kilobyte', 'megabyte', 'gigabyte', 'terabyte'].map(
  (unit) => new Intl.NumberFormat('en', { style: 'unit', unit, maximumSignificantDigits: 4 }),
);

/** In powers of 1,000, so that the figures are those of `docker system df`. */
export function formatSize(bytes: number | null): string {
  if (bytes === null) return 'unknown';
  const power = FORMATS.findLastIndex((_, index) => bytes >= 1000 ** index);
  return power < 1 ? `${bytes} B` : (FORMATS[power]?.format(bytes / 1000 ** power) ?? '');
}

export const widthOf = (bytes: number, whole: number): { width: string } => ({
  width: `${(100 * bytes) / (whole || 1)}%`,
});
