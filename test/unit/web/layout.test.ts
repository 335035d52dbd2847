import fc from 'fast-check';
import { expect, test } from 'vitest';
import { adjust, layOut } from '../../../src/web/topology/layout.js';

const pick = (prefix: string) => fc.nat(3).map((n) => `${prefix}${n}`);
const containers = fc.uniqueArray(
  fc.record({
    id: fc.nat(30).map((n) => `c${n}`),
    project: pick('p'),
    image: pick('i'),
    volume: fc.option(pick('v')),
  }),
  { selector: ({ id }) => id },
);

function diagramOf(all: any[]): any {
  const named = (key: string) => [...new Set<string>(all.flatMap((each) => each[key] ?? []))].toSorted();
  const card = (column: string) => (id: string) => ({ kind: 'resource', id, column });
  const projects = named('project').map((id) => {
    const inside = all.filter(({ project }) => project === id);
    return {
      kind: 'project',
      id,
      column: 'projects',
      isOpen: true,
      containers: inside,
      members: inside.map((container) => ({ container })),
    };
  });
  const lines = all.flatMap(({ id, image, volume }) => [
    ['engine', image],
    [image, id],
    ...(volume ? [[id, volume]] : []),
  ]);
  return {
    blocks: [
      card('runtimes')('engine'),
      ...named('image').map(card('images')),
      ...projects,
      ...named('volume').map(card('shared')),
    ],
    lines: lines.map(([from, to]) => ({ from, to })),
  };
}

test('projects are laid out in order, and after any change no two blocks overlap and no card has moved', () => {
  const property = fc.property(containers, containers, (first, second) => {
    const [before, after] = [diagramOf(first), diagramOf(second)];
    const earlier = layOut(before);
    const tops = before.blocks.filter(({ kind }) => kind === 'project').map(({ id }) => earlier.get(id)!.y);
    expect(tops).toEqual(tops.toSorted((a, b) => a - b));

    const later = adjust(earlier, after);
    const frames = after.blocks.map(({ id }) => later.get(id)!);
    expect(
      frames.filter((a) => frames.some((b) => a !== b && a.x === b.x && a.y <= b.y && b.y < a.y + a.height)),
    ).toEqual([]);
    const cards = after.blocks.filter(({ id, kind }) => kind === 'resource' && earlier.has(id));
    expect(cards.map(({ id }) => later.get(id)!.y)).toEqual(cards.map(({ id }) => earlier.get(id)!.y));
    expect(adjust(later, after)).toEqual(later);
  });
  fc.assert(property, { seed: 7, numRuns: 100 });
});
