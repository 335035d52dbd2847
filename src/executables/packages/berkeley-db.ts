/** The values that are too large for a page of the hash table, as rpm's are. Each is a chain of overflow pages. */
export function* largeValuesIn(content: Buffer): Generator<Buffer, void> {
  const [pageSize, OVERFLOW] = [Math.max(content.readUInt32LE(20), 512), 7];
  const pageAt = (number: number): Buffer => content.subarray(number * pageSize, (number + 1) * pageSize);
  const visited = new Set([0]);
  for (let first = 1; first < content.length / pageSize; first++) {
    if (pageAt(first)[25] !== OVERFLOW || pageAt(first).readUInt32LE(12) !== 0) continue;
    const parts: Buffer[] = [];
    for (let number = first; !visited.has(number); number = pageAt(number).readUInt32LE(16)) {
      visited.add(number);
      parts.push(pageAt(number).subarray(26, 26 + pageAt(number).readUInt16LE(22)));
    }
    yield Buffer.concat(parts);
  }
}
