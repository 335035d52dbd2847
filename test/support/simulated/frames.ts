/** As Docker frames standard output (1) and standard error (2). */
export function framed(output: Buffer, stream = 1) {
  const header = Buffer.from([stream, 0, 0, 0, 0, 0, 0, 0]);
  header.writeUInt32BE(output.length, 4);
  return Buffer.concat([header, output]);
}
