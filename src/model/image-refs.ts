import type { ImageFacts } from './facts.js';

/** Without what Docker leaves out and Podman spells out, and with the default tag. */
function canonical(ref: string): string {
  const short = ref.replace(/^(docker\.io|localhost)\//, '').replace(/^library\//, '');
  // Beside a digest, a tag says nothing.
  if (short.includes('@')) return short.replace(/:[^/@]*@/, '@');
  return /:[^/]*$/.test(short) ? short : `${short}:latest`;
}

export function sameImageRef(a: string, b: string): boolean {
  return canonical(a) === canonical(b);
}

/** `ref` is a tag, a name with a digest, or the image's id as short as `docker images` prints it. */
export function isImageOf({ tags, repoDigests, imageId }: ImageFacts, ref: string): boolean {
  const hex = /^(?:sha256:)?([\da-f]{12,64})$/.exec(ref)?.[1];
  if (hex && imageId?.startsWith(`sha256:${hex}`)) return true;
  return [...tags, ...repoDigests].some((name) => sameImageRef(name, ref));
}

export function hasDigest({ repoDigests, imageId }: ImageFacts, digest: string): boolean {
  return imageId === digest || repoDigests.some((name) => name.endsWith(`@${digest}`));
}
