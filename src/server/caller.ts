import type { Role } from '../model/vocabulary.js';
import { PortolanError } from '../model/errors.js';
import { toGraphQLError } from './errors.js';

/** The transport has already checked the token. The role is undefined if the token was missing or wrong. */
export interface Caller {
  readonly role: Role | undefined;
}

export function requireRole(role: Role | undefined): Role {
  if (role) return role;
  const message =
    'Send the header "Authorization: Bearer TOKEN". `portolan token` prints the token, and the server a signed-in link.';
  const error = toGraphQLError(new PortolanError('UNAUTHENTICATED', message));
  error.extensions.http = { status: 401, headers: { 'WWW-Authenticate': 'Bearer' } };
  throw error;
}
