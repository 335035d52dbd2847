const HARMLESS_NAMES =
  /^(PATH|HOME|LANG|LANGUAGE|LC_(ALL|CTYPE)|TZ|TERM|SHELL|USER|HOSTNAME|NODE_ENV|\w+_VERSION)$/;

/** The environment with null for each value that could be a secret. */
export function withholdSecrets(environment: ReadonlyMap<string, string>): Record<string, string | null> {
  return Object.fromEntries(
    [...environment].map(([name, value]) => [name, HARMLESS_NAMES.test(name) ? value : null]),
  );
}

/** Text, such as a URL that may not even parse, without the password and query that it might hold. */
export function withoutCredentials(address: string): string {
  return address.replace(/^((?:[\w+.-]+:\/\/)?[^:/@]*):(?!\/\/).*@/s, '$1@').replace(/\?.*/s, '');
}
