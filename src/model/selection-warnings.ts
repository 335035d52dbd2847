// A partial restore warns of what was not selected. A client that shows the selection itself leaves those warnings out.

export const notSelectedMessage = (title: string): string => `${title} was not selected, and stays as it is.`;

export const partlySelectedMessage = (title: string): string =>
  `Of ${title}, all but the selected paths stays as it is.`;

export function withoutSelectionWarnings<T extends { readonly message: string }>(
  warnings: readonly T[],
): T[] {
  return warnings.filter(
    ({ message }) => !/( was not selected, and|, all but the selected paths) stays as it is\.$/.test(message),
  );
}
