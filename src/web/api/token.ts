// A token lasts as long as its tab, or until any tab signs out. The dashboard and GraphiQL's page both use this.

const TOKEN = 'portolan.token';
/** In localStorage, the time of the last sign-out. In sessionStorage, what that was when the tab signed in. */
const SIGNED_OUT = 'portolan.signedOut';
/** Lets the tab in use answer first, since the others may have another role. */
const UNFOCUSED_DELAY_MS = 200;

type TabMessage = { kind: 'request' } | { kind: 'token'; token: string; signedOutAt: string };

const signedOutAt = (storage: Storage): string => storage.getItem(SIGNED_OUT) ?? '';

/** A tab that was closed or frozen gets no event, so this compares the times. */
export function savedToken(): string | null {
  if (signedOutAt(localStorage) !== signedOutAt(sessionStorage)) sessionStorage.removeItem(TOKEN);
  return sessionStorage.getItem(TOKEN);
}

/** Takes what people paste: the token, the header's value, or the whole link. */
export function saveToken(text: string): void {
  const inLink = new URLSearchParams(text.split('#')[1]).get('token');
  sessionStorage.setItem(TOKEN, (inLink ?? text).trim().replace(/^bearer\s+/i, ''));
  sessionStorage.setItem(SIGNED_OUT, signedOutAt(localStorage));
}

export function signOut(): void {
  localStorage.setItem(SIGNED_OUT, String(Date.now()));
  sessionStorage.removeItem(TOKEN);
  location.reload();
}

/** Call it once, before the first request. `isAccepted` says whether the server has accepted this tab's token. */
export function manageToken(isAccepted: () => boolean): void {
  takeTokenFromLink();
  addEventListener('hashchange', () => takeTokenFromLink() && location.reload());
  reloadOnSignOut();
  shareTokenBetweenTabs(isAccepted);
}

/** A link that is opened in a new tab starts with an empty sessionStorage, so that tab asks the others of its origin. */
function shareTokenBetweenTabs(isAccepted: () => boolean): void {
  const channel = new BroadcastChannel(TOKEN);
  const send = (message: TabMessage): void => channel.postMessage(message);
  const answer = (): void => {
    const token = savedToken();
    if (token && isAccepted()) send({ kind: 'token', token, signedOutAt: signedOutAt(sessionStorage) });
  };
  let isAsking = savedToken() === null;
  channel.addEventListener('message', ({ data }: MessageEvent<TabMessage>) => {
    if (data.kind === 'request') return void setTimeout(answer, document.hasFocus() ? 0 : UNFOCUSED_DELAY_MS);
    // The other tab may not have seen the last sign-out yet.
    if (!isAsking || data.signedOutAt !== signedOutAt(localStorage)) return;
    isAsking = false;
    saveToken(data.token);
    location.reload();
  });
  if (isAsking) send({ kind: 'request' });
}

/** A reload closes the socket, and clears the page. */
function reloadOnSignOut(): void {
  const wasSignedIn = savedToken() !== null;
  const check = (): void => {
    if (wasSignedIn && savedToken() === null) location.reload();
  };
  for (const event of ['storage', 'pageshow', 'visibilitychange']) addEventListener(event, check);
}

/** The link that the server prints has the token in its fragment, which no server or proxy sees. */
function takeTokenFromLink(): boolean {
  if (!new URLSearchParams(location.hash.slice(1)).get('token')) return false;
  saveToken(location.hash);
  history.replaceState(null, '', location.pathname + location.search);
  return true;
}
