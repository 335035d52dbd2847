// Resolves `--only NAME[:PATH]` against the domains of a snapshot.
import { lstatSync, realpathSync, type Stats } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { parentsOf, relativeWithin } from '../derive/paths.js';
import { locate, selectionsOf, type Location, type Selection } from '../mcp/locate.js';
import { badInput, PortolanError } from '../model/errors.js';
import { asId } from '../model/ids.js';
import { expandHome, looksLikePath } from './arguments.js';
import type { Client } from './client.js';
import { isKept, type DomainView, type SnapshotView } from './operation.js';

interface Match {
  readonly domain: DomainView;
  readonly path: string;
}

const namesIn = (path: string): string[] => path.split('/').filter((name) => name !== '' && name !== '.');

/** One selection for each domain that is named. Undefined if the flag was not given. */
export function resolveSelections(
  texts: readonly string[] | undefined,
  domains: readonly DomainView[],
): Selection[] | undefined {
  if (!texts) return undefined;
  return selectionsOf(
    texts
      .map((text) => resolveOne(text, domains))
      .map(({ domain: { boundaryId }, path }) => ({ boundaryId, path })),
  );
}

/** As `resolveSelections`, with the parts of the volumes and directories that a container's path shows. */
export async function findSelections(
  client: Client,
  texts: readonly string[] | undefined,
  snapshots: readonly SnapshotView[],
): Promise<Selection[] | undefined> {
  const selections = resolveSelections(texts, domainsOf(snapshots));
  const locations: Location[] = [];
  for (const { boundaryId, paths = [''] } of selections ?? []) {
    const snapshot = snapshots.find(({ domains }) => domains.some((each) => each.boundaryId === boundaryId));
    for (const path of paths)
      locations.push(
        ...(await locate(client.request.bind(client), snapshot?.id ?? '', { boundaryId, path })),
      );
  }
  return selections && selectionsOf(locations);
}

/** Each as the first of the snapshots has it. */
export function domainsOf(snapshots: readonly SnapshotView[]): DomainView[] {
  const all = snapshots.flatMap(({ domains }) => domains);
  return all.filter((domain) => domain === all.find(({ boundaryId }) => boundaryId === domain.boundaryId));
}

/** Whether `path` is one of `paths`, or lies below one. */
export function isSelected(paths: readonly string[], path: string): boolean {
  const names = namesIn(path);
  return paths.some((each) => namesIn(each).every((name, index) => name === names[index]));
}

function resolveOne(text: string, domains: readonly DomainView[]): Match {
  if (text.trim() === '') throw badInput('--only', '--only needs a name or a path.');
  const kept = domains.filter(isKept);
  const [match, ...others] = findMatches(text, kept);
  if (!match) throw noMatchError(text, domains);
  if (others.length > 0)
    throw new PortolanError('AMBIGUOUS', `--only ${text} matches several domains. Use one of these ids:`, {
      candidates: [match, ...others].map(({ domain }) => candidateOf(domain)),
    });
  // An empty shell variable after the colon must not select everything.
  if (text.endsWith(':') && namesIn(match.path).at(-1)?.endsWith(':') !== true)
    throw badInput('--only', `--only ${text} needs a path after the colon.`);
  const names = namesIn(match.path);
  if (names.includes('..')) throw badInput('--only', `The path in --only ${text} must not contain "..".`);
  const root = names.length > 0 && match.path.startsWith('/') ? '/' : '';
  return { domain: match.domain, path: root + names.join('/') };
}

/** A name wins over a host path. Names and paths may hold colons, so each colon is tried as the separator. */
function findMatches(text: string, domains: readonly DomainView[]): Match[] {
  const splits = [...text.matchAll(/:/g)].map(({ index }) => ({
    name: text.slice(0, index),
    path: text.slice(index + 1),
  }));
  const whole = { name: text, path: '' };
  for (const { name, path } of [whole, ...splits]) {
    const named = domains.filter((each) => each.displayName === name || each.boundaryId === asId(name));
    if (named.length > 0) return named.map((domain) => ({ domain, path }));
  }
  const existing = statOf(text) ? whole : splits.find(({ name }) => statOf(name)?.isDirectory());
  // A bare word that is no file is more likely a misspelt name than a deleted file.
  if (!existing && !looksLikePath(text) && !/^[^:]*\//.test(text)) return [];
  const { name, path } = existing ?? whole;
  return findHostPath(name, domains).map((match) => ({ ...match, path: `./${match.path}/${path}` }));
}

/** A directory's display name is its path. Links are resolved only if the path as written lies in none. */
function findHostPath(text: string, domains: readonly DomainView[]): Match[] {
  const directories = domains.filter(({ displayName }) => displayName.startsWith('/'));
  const findBy = (normalize: (path: string) => string): Match[] =>
    directories.flatMap((domain) => {
      const path = relativeWithin(normalize(domain.displayName), normalize(resolve(expandHome(text))));
      return path === null ? [] : [{ domain, path }];
    });
  const literal = findBy((path) => path);
  return literal.length > 0 ? literal : findBy(resolveLinks);
}

/** The end of the path may have been deleted. */
function resolveLinks(path: string): string {
  for (const start of [path, ...parentsOf(path)]) {
    try {
      return join(realpathSync(start), relative(start, path));
    } catch {
      continue;
    }
  }
  return path;
}

function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(expandHome(path));
  } catch {
    return undefined;
  }
}

function noMatchError(text: string, domains: readonly DomainView[]): PortolanError {
  const candidates = domains.filter(isKept).map(candidateOf);
  const choices = candidates.length > 0 ? 'The snapshot keeps:' : 'The snapshot keeps nothing.';
  const [notKept] = findMatches(text, domains);
  if (notKept) {
    const { displayName, reason } = notKept.domain;
    const message = [`${displayName} was not kept.`, reason, choices].filter(Boolean).join(' ');
    return new PortolanError('UNSUPPORTED', message, { candidates });
  }
  const hint = findMatches(`./${text}`, domains).length > 0 && !/[:/]/.test(text);
  return new PortolanError(
    'NOT_FOUND',
    `--only ${text} names nothing that was kept. ${hint ? `For a deleted file, write ./${text}. ` : ''}${choices}`,
    { candidates },
  );
}

function candidateOf({ boundaryId, displayName, mechanism }: DomainView): object {
  return { id: boundaryId, displayName: `${displayName} (${mechanism})` };
}
