import { satisfies } from '../derive/versions.js';
import { setVirtualParent } from '../files/equivalence.js';
import { contentTerm } from '../graph/index-terms.js';
import type { Draft } from '../changelog/draft.js';
import type { Deriver } from '../changelog/plan-log-entries.js';
import { usedBy } from '../model/link.js';
import { subjectOf, type RowChange } from '../model/log.js';
import { isA, naturalKey, type Executable, type Resource } from '../model/resource.js';

const isExecutable = (resource: Resource | null | undefined): resource is Executable =>
  isA(resource, 'executable');

/** Executables with the same hash share a virtual parent once they are in two or more exec targets. */
function deriveCopies(draft: Draft, changes: readonly RowChange[]): void {
  const keyOf = (hash: string | null): string => naturalKey('sha256', 'file', hash ?? '');
  const hashesToRecheck = new Set<string>();
  for (const { before, after } of changes) {
    const hashOf = (row: Resource | null): string | null =>
      isExecutable(row) && !row.missing ? row.facts.contentHash : null;
    const [was, is] = [hashOf(before), hashOf(after)];
    const virtual = is === null ? undefined : draft.byKey(keyOf(is));
    if (isExecutable(after)) setVirtualParent(draft, after, virtual, 'independent');
    if (is !== null && !virtual) hashesToRecheck.add(is);
    if (was !== null && was !== is) hashesToRecheck.add(was);
  }
  for (const hash of hashesToRecheck) {
    const members = draft.indexed(contentTerm(hash)).filter(isExecutable);
    const targets = new Set(members.map(({ facts, edges }) => facts.host ?? edges[0]?.peerId));
    const existing = draft.byKey(keyOf(hash));
    if (existing && targets.size < 2) draft.remove(existing.id);
    if (existing || targets.size < 2) continue;
    const label = members[0]?.facts.realPath?.split('/').at(-1) ?? hash;
    const virtual = draft.upsert({
      type: 'file',
      key: keyOf(hash),
      runtimeId: null,
      facts: { label },
      edges: [],
    });
    for (const member of members) setVirtualParent(draft, member, virtual, 'independent');
  }
}

/** The executable owns the link, so a tool's row does not change as containers come and go. */
function deriveToolLinks(draft: Draft, changes: readonly RowChange[]): void {
  const subjects = changes.map(subjectOf);
  const affected = subjects.some(({ type }) => type === 'tool')
    ? draft.ofType('executable')
    : subjects.filter(isExecutable);
  const tools = affected.length > 0 ? draft.ofType('tool') : [];
  for (const executable of affected.map(({ id }) => draft.get(id)).filter(isExecutable)) {
    const { facts, missing, edges } = executable;
    const users = tools.filter(
      (tool) =>
        !missing &&
        tool.facts.requirements.some(
          ({ command, version }) =>
            (command === facts.path || (command === facts.command && !facts.shadowed)) &&
            satisfies(facts.version, version),
        ),
    );
    const ofKind = (kind: string) => edges.filter((edge) => edge.kind === kind);
    draft.revise(executable, {
      edges: [...ofKind('contains'), ...users.map(({ id }) => usedBy(id)), ...ofKind('equivalence')],
    });
  }
}

export const EXECUTABLE_DERIVERS: readonly Deriver[] = [deriveCopies, deriveToolLinks];
