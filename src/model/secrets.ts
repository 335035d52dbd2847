const HARMLESS_NAMES =
  /^(PATH|HOME|LANG|LANGUAGE|LC_(ALL|CTYPE)|TZ|TERM|SHELL|USER|HOSTNAME|NODE_ENV|\w+_VERSION)$/;

/** The environment with null for each value that could be a secret. */
export function withholdSecrets(environment: ReadonlyMap<string, string>): Record<string, string | null> {
  return Object.fromEntries(
    [...environment].map(([name, value]) => [name, HARMLESS_NAMES.test(name) ? value : null]),
  );
}

/** Strips any password and query from an address, which need not be a valid URL. */
export function withoutCredentials(address: string): string {
  const colon = address.indexOf(':', /^[^:]*:\/\//.exec(address)?.[0].length);
  const at = address.lastIndexOf('@');
  const query = address.search(/\?|password\s*=/i);
  const end = query < 0 ? address.length : query;
  if (colon < 0 || colon > at || colon > end) return address.slice(0, end);
  // An `@` after a `?` may end a password or be part of the query, so both possibilities are stripped.
  return address.slice(0, colon) + address.slice(at, end);
}
