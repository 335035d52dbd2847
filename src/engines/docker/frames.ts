// The stream in which Docker sends a command's standard output and standard error together.

/** Each frame of output starts with its stream and its length. */
export const FRAME_HEADER_BYTES = 8;
export const STANDARD_ERROR = 2;

/** Without `onError`, standard error is mixed in. */
export async function* demultiplex(
  frames: AsyncIterable<Buffer>,
  onError?: (piece: Buffer) => void,
): AsyncGenerator<Buffer, void> {
  let [rest, remaining, stream]: [Buffer, number, number | undefined] = [Buffer.alloc(0), 0, 0];
  for await (const chunk of frames) {
    rest = rest.length > 0 ? Buffer.concat([rest, chunk]) : chunk;
    while (rest.length >= (remaining > 0 ? 1 : FRAME_HEADER_BYTES)) {
      if (remaining === 0)
        [stream, remaining, rest] = [rest[0], rest.readUInt32BE(4), rest.subarray(FRAME_HEADER_BYTES)];
      const piece = rest.subarray(0, remaining);
      [rest, remaining] = [rest.subarray(piece.length), remaining - piece.length];
      if (onError && stream === STANDARD_ERROR) onError(piece);
      else if (piece.length > 0) yield piece;
    }
  }
}
