// Whom a container's commands run as, and what the permission bits allow that user.
import type { FileOwner } from '../engines/files.js';

export interface User {
  /** As it was configured, for messages. */
  readonly name: string;
  readonly uid: number;
  readonly gids: readonly number[];
}

/** A container's setting, in the form `USER[:GROUP]` with names or numbers, and the groups that are added to it. */
export interface UserSetting {
  readonly user: string;
  readonly extraGroups: readonly string[];
}

export const [READ, EXECUTE] = [4, 1];

const asNumber = (text = ''): number | undefined => (/^\d+$/.test(text) ? Number(text) : undefined);
const rowsOf = (text: string): string[][] => text.split('\n').map((line) => line.trim().split(':'));

export const isRootSetting = ({ user }: UserSetting): boolean => /^(root|0)?(:|$)/.test(user);

/** As runc does: with an explicit group, the user's other groups do not count. Null for a user who does not exist. */
export function resolveUser(
  { user: name, extraGroups }: UserSetting,
  passwd: string,
  group: string,
): User | null {
  const [user, primary] = name.split(':');
  const account = rowsOf(passwd).find(([login, , id]) =>
    asNumber(user) === undefined ? login === user : id === user,
  );
  const uid = asNumber(user) ?? asNumber(account?.[2]);
  if (uid === undefined) return null;
  const groups = rowsOf(group);
  const memberships = groups.filter(
    ([, , , members = '']) => account && members.split(',').includes(account[0] ?? ''),
  );
  const own = primary ? [primary] : [account?.[3] ?? '0', ...memberships.map(([, , id = '']) => id)];
  const gids = [...own, ...extraGroups].flatMap(
    (each) => asNumber(each) ?? asNumber(groups.find(([groupName]) => groupName === each)?.[2]) ?? [],
  );
  return { name, uid, gids };
}

/** Undefined if that depends on the owner. */
export function allowsEveryone(mode: number, permission: number): boolean | undefined {
  const granted = mode & (permission * 0o111);
  return granted === permission * 0o111 ? true : granted === 0 ? false : undefined;
}

export function allows({ uid, gids }: User, mode: number, owner: FileOwner, permission: number): boolean {
  const shift = owner.uid === uid ? 6 : gids.includes(owner.gid) ? 3 : 0;
  return ((mode >> shift) & permission) !== 0;
}
