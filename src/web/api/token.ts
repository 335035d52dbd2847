/** GraphiQL reads the same key. It lasts as long as the tab. */
const KEY = 'portolan.token';

export function savedToken(): string | null {
  return sessionStorage.getItem(KEY);
}

/** Takes what people paste: the token, the header's value, or the whole link. */
export function saveToken(text: string): void {
  const inLink = new URLSearchParams(text.split('#')[1]).get('token');
  sessionStorage.setItem(KEY, (inLink ?? text).trim().replace(/^bearer\s+/i, ''));
}

export function forgetToken(): void {
  sessionStorage.removeItem(KEY);
}

/** The link that the server prints has the token in its fragment, which no server or proxy sees. */
export function takeTokenFromLink(): boolean {
  if (!new URLSearchParams(location.hash.slice(1)).get('token')) return false;
  saveToken(location.hash);
  history.replaceState(null, '', location.pathname + location.search);
  return true;
}
