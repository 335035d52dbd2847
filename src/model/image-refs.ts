import type { ImageFacts } from './facts.js';

/** Where the tag's colon is, or -1. One before a slash is a registry's port. */
function tagAt(name: string): number {
  return name.indexOf(':', name.lastIndexOf('/') + 1);
}

export function withDefaultTag(ref: string): string {
  return ref.includes('@') || tagAt(ref) >= 0 ? ref : `${ref}:latest`;
}

/** Without what Docker leaves out and Podman spells out, and with the default tag. */
function canonical(ref: string): string {
  const short = ref.replace(/^(docker\.io|localhost)\//, '').replace(/^library\//, '');
  const digestAt = short.indexOf('@');
  if (digestAt < 0) return withDefaultTag(short);
  // Beside a digest, a tag says nothing.
  const colon = tagAt(short.slice(0, digestAt));
  return colon < 0 ? short : short.slice(0, colon) + short.slice(digestAt);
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
