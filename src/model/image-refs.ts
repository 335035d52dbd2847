import type { ImageFacts } from './facts.js';

/** The index of the tag's colon, or -1. A colon before a slash belongs to a registry's port. */
function tagColonIndex(name: string): number {
  return name.indexOf(':', name.lastIndexOf('/') + 1);
}

export function withDefaultTag(ref: string): string {
  return ref.includes('@') || tagColonIndex(ref) >= 0 ? ref : `${ref}:latest`;
}

/** Strips the prefixes that Docker omits and Podman includes, and adds the default tag. */
function canonical(ref: string): string {
  const short = ref.replace(/^(docker\.io|localhost)\//, '').replace(/^library\//, '');
  const digestAt = short.indexOf('@');
  if (digestAt < 0) return withDefaultTag(short);
  // The tag is ignored when there is a digest.
  const colon = tagColonIndex(short.slice(0, digestAt));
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
