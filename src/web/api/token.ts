// A token lasts as long as its tab, or until any tab signs out. GraphiQL's page uses the same keys.

const TOKEN = 'portolan.token';
/** In localStorage, the time of the last sign-out. In sessionStorage, what that was when the tab signed in. */
const SIGNED_OUT = 'portolan.signedOut';

/** A tab that was closed or frozen gets no event, so this compares the times. */
export function savedToken(): string | null {
  if ((localStorage.getItem(SIGNED_OUT) ?? '') !== (sessionStorage.getItem(SIGNED_OUT) ?? ''))
    sessionStorage.removeItem(TOKEN);
  return sessionStorage.getItem(TOKEN);
}

/** Takes what people paste: the token, the header's value, or the whole link. */
export function saveToken(text: string): void {
  const inLink = new URLSearchParams(text.split('#')[1]).get('token');
  sessionStorage.setItem(TOKEN, (inLink ?? text).trim().replace(/^bearer\s+/i, ''));
  sessionStorage.setItem(SIGNED_OUT, localStorage.getItem(SIGNED_OUT) ?? '');
}

export function signOut(): void {
  localStorage.setItem(SIGNED_OUT, String(Date.now()));
  sessionStorage.removeItem(TOKEN);
  location.reload();
}

/** A reload closes the socket, and clears the page. */
export function reloadOnSignOut(): void {
  const wasSignedIn = savedToken() !== null;
  const check = (): void => {
    if (wasSignedIn && savedToken() === null) location.reload();
  };
  for (const event of ['storage', 'pageshow', 'visibilitychange']) addEventListener(event, check);
}

/** The link that the server prints has the token in its fragment, which no server or proxy sees. */
export function takeTokenFromLink(): boolean {
  if (!new URLSearchParams(location.hash.slice(1)).get('token')) return false;
  saveToken(location.hash);
  history.replaceState(null, '', location.pathname + location.search);
  return true;
}
