// The messages that servers send each other through PostgreSQL's NOTIFY. They only trigger a re-read.
export const CHANNEL = 'portolan';

export type Notification =
  | { readonly about: 'log'; readonly head: number }
  | { readonly about: 'leases' }
  | { readonly about: 'records'; readonly serverId: string };
