// Recognises credentials in labels and in engines' messages. Every repetition is bounded, so matching takes linear time.
import type { Labels, StoredLabels } from './facts.js';

/** Matches a name's words, in lower case and joined by spaces. */
const SECRET_WORDS =
  /\b(\w{0,20}(password|passwd|secret|token|apikey)s?|(db|require|root|user|admin)?pass(phrase|code)?|pwd?|htpasswd|creds|credentials?|dsn|(basic|digest) ?auth|auth (basic|digest)|authorization|(l?api|access|secret|private|master|license|licence|encryption|signing|auth|account|app|client|shared|ssh|tls|widgets?) ?keys?)\b|\bauth$/;
/** A name like this says something about a credential or a proxy, and holds no secret. */
const ABOUT_A_SECRET =
  /file$| (path|dir|name|namespace|ref|type|provider|url|uri|endpoint|host|port|enabled?|required|ttl|expiry|length|realm|field|public key|forward auth|(proxy|fastcgi|uwsgi|grpc) pass)$/;
const NOT_A_VALUE = /^(|true|false|yes|no|on|off|none|null)$/i;
/** What instructions and scripts have in place of a value. */
const PLACEHOLDER = /^(\$[{(A-Z_]|[<{[]|pass(word)?$)/;

/** Values that are credentials under any name. */
const SECRET_FORMS = [
  // An address with a password, or with a token in place of the user.
  /\/\/([^\s/@:]{0,200}:(?!\d{1,5}\/)[^\s@]{1,200}|[^\s/@]{16,200})@|:[^\s:@]{1,200}@(tcp|unix)\(/,
  /[?&](key|sig|signature|code|x-amz-signature)=[^\s&]|hooks\.slack\.com\/services\/|\/api\/webhooks\/\d|\/bot\d{5,15}:[\w-]{20}/i,
  /\bBearer [\w.~+/-]{16}|\bBasic (?![A-Za-z]{1,40}(?![\w+/=]))[A-Za-z\d+/]{8}/,
  /PRIVATE KEY( BLOCK)?-----|AGE-SECRET-KEY-/,
  // The hashes of htpasswd and crypt.
  /\$(apr1|2[abxy]?|[156y]|argon2\w{1,2}|scrypt)\$[\w./$=,]{8}|\{S?SHA\w{0,3}\}[\w+/]{8}/,
  /(?<![\w-])eyJ[\w-]{8,2000}\.eyJ/,
  /\b(gh[pousr]_|github_pat_|glpat-|xox[abprs]-|sk-|[sr]k_(live|test)_|npm_|hf_|dckr_pat_|hvs\.|AIza)(?=[\w-]{0,60}([A-Z\d]|[a-z]{24}))(?=[\w-]{0,40}[^\W_]{12})[\w-]{20}|\bA[KS]IA[A-Z\d]{16}\b/,
  // Commands that take a password after a flag of one letter.
  /\b((mysql|mariadb)[\w-]{0,10}( [^\n]{0,200})? -p|(mongo\w{0,10}|sshpass)( [^\n]{0,200})? -p ?|redis-cli( [^\n]{0,200})? -a )[^\s$-]/,
  /\bcurl [^\n]{0,200}(-u|--user)[ =]\S{1,100}:/,
];
/** A name that is given a value, as in options, a query, JSON, YAML or a command line. The value may hold further ones. */
const ASSIGNMENT =
  /(?<![\w.-])(?:([\w.-]{1,100})(?: ?= ?|\\?["'] ?: ?|: |\\?", ?\\?"value\\?": ?)|(--[\w-]{1,100}) (?!-))\\?["']?(?=([^\s"',;&]{1,12}))/g;

function wordsOf(name: string): string {
  return name
    .replaceAll(/(?<=[a-z\d])(?=[A-Z])/g, ' ')
    .toLowerCase()
    .replaceAll(/[^a-z]+/g, ' ')
    .trim();
}

/** The last part of a dotted name is the setting. An earlier one is often a service's name, so it counts only as a whole. */
function isSecretName(name: string): boolean {
  const parts = name
    .replace(/^(traefik\.(?:http|tcp|udp)\.\w+)\.[^.]+/, '$1')
    .split('.')
    .map(wordsOf)
    .filter(Boolean);
  const setting = parts.pop() ?? '';
  if (ABOUT_A_SECRET.test(` ${setting}`)) return false;
  const isWhole = (words: string): boolean => words !== 'auth' && SECRET_WORDS.exec(words)?.[0] === words;
  const pairs = parts.map((part, index) => `${part} ${parts[index + 1] ?? setting}`);
  return SECRET_WORDS.test(setting) || /^[A-Z\d_]+_KEY$/.test(name) || [...parts, ...pairs].some(isWhole);
}

function hasSecret(text: string): boolean {
  if (SECRET_FORMS.some((form) => form.test(text))) return true;
  for (const [, name, flag, value = ''] of text.matchAll(ASSIGNMENT))
    if (!NOT_A_VALUE.test(value) && !PLACEHOLDER.test(value) && isSecretName(name ?? flag ?? '')) return true;
  return false;
}

export function isCredential(key: string, value: string): boolean {
  return !NOT_A_VALUE.test(value.trim()) && (isSecretName(key) || hasSecret(value));
}

/** The labels with null for each value that is a credential. The same object if there is none. */
export function withholdCredentials(labels: Labels | StoredLabels): StoredLabels {
  const entries = Object.entries(labels);
  const kept = entries.map(
    ([key, value]) => [key, value !== null && isCredential(key, value) ? null : value] as const,
  );
  return kept.every(([, value], index) => value === entries[index]?.[1]) ? labels : Object.fromEntries(kept);
}

/** An engine's message may repeat a mount's options or a variable, and any of those may be secret. So no value stays. */
export function maskValues(message: string): string {
  const masked = message
    .replace(/\b(data|options|opts): [^\n]*?=.*?(?=: [a-z/ -]{4,60}(?:\.(?: |$)|$)|$)/s, '$1: ***')
    .replaceAll(/(["'])([\w.-]{0,100})=(?:\\.|(?!\1)[^\\]){0,4000}\1?/gs, '$1$2=***$1')
    .replaceAll(/=(?!\*\*\*)\S+/g, '=***')
    .replaceAll(/(?<=\/\/[^\s/@:]{0,200}):(?!\d{1,5}\/)[^\s@]{1,200}@/g, ':***@')
    // As in JSON, a Go map or a command line. A colon and a space only join the clauses of a message.
    .replaceAll(
      /(?<![\w.-])(?:(--[\w-]{1,100}) |([\w.-]{1,100})(?:\\?": ?\\?"|:))(?=[^\s/])(?:[^\s"\]]+)/g,
      (all, flag?: string, name?: string) =>
        isSecretName(flag ?? name ?? '') && !/^[\w.-]+:(latest|v?\d[\w.-]*)\W*$/.test(all)
          ? `${flag ?? name} ***`
          : all,
    );
  const maskForm = (text: string, { source, flags }: RegExp): string =>
    text.replaceAll(new RegExp(`(?:${source})[^\\s"]*`, `${flags}g`), (found) =>
      found.includes('***') ? found : '***',
    );
  return SECRET_FORMS.reduce(maskForm, masked);
}
