// What one server tells the others through PostgreSQL's NOTIFY. It only triggers a re-read.
export const CHANNEL = 'portolan';

export type Notice =
  | { readonly about: 'log'; readonly head: number }
  | { readonly about: 'leases' }
  | { readonly about: 'records'; readonly serverId: string };
