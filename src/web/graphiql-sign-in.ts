// Runs in GraphiQL's page: signs it in as the dashboard is, and shows the token's role.
import { manageToken, savedToken } from './api/token.js';

let role: string | undefined;
manageToken(() => role !== undefined);

const plainFetch = fetch;
globalThis.fetch = (resource, options = {}) => {
  const [token, headers] = [savedToken(), new Headers(options.headers)];
  if (token && !headers.has('authorization')) headers.set('authorization', `Bearer ${token}`);
  return plainFetch(resource, { ...options, headers });
};

async function showRole(): Promise<void> {
  const reply = await fetch('?query={role}', { headers: { accept: 'application/json' }, cache: 'no-store' });
  role = ((await reply.json()) as { data?: { role: string } }).data?.role;
  const badge = Object.assign(document.createElement('output'), {
    className: 'portolan-role',
    ariaLabel: 'Role',
  });
  badge.textContent = role ? `Role: ${role.toLowerCase()}` : 'Not signed in';
  document.body.append(badge);
}

addEventListener('DOMContentLoaded', () => void showRole());
