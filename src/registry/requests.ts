// Builds a registration request from the spec of an image, container or volume.
import { DEFAULT_CONTAINER_FACTS } from '../engines/readings.js';
import { matchesNativeName } from '../graph/refs.js';
import { dependentsOfType } from '../graph/traversal.js';
import { badInput } from '../model/errors.js';
import type { ExecEnvFacts, ImageFacts } from '../model/facts.js';
import { hasIdPrefix, newId } from '../model/ids.js';
import { hasDigest, sameImageRef } from '../model/image-refs.js';
import { containedIn } from '../model/link.js';
import { naturalKey } from '../model/resource.js';
import type { RuntimeChoice, RegistrationRequest } from './existing-resources.js';
import { checkText, optionalText } from './registration.js';

export interface ImageSpec extends RuntimeChoice {
  readonly imageRef: string;
  readonly digest?: string | null;
}

export interface ContainerSpec extends RuntimeChoice {
  readonly containerId?: string | null;
  readonly containerName?: string | null;
  readonly imageRef?: string | null;
}

export interface VolumeSpec extends RuntimeChoice {
  readonly volumeName: string;
  readonly driver?: string | null;
}

const UNKNOWN_IMAGE: Omit<ImageFacts, 'tags' | 'digest'> = {
  imageId: null,
  repoDigests: [],
  architecture: null,
  os: null,
  sizeBytes: null,
  engineCreatedAt: null,
  labels: {},
};

const UNKNOWN_EXEC_ENV: ExecEnvFacts = {
  pathDirs: [],
  envVars: {},
  shell: null,
  os: null,
  architecture: null,
  user: null,
  workingDir: null,
};

export function imageRequest(spec: ImageSpec): RegistrationRequest<'container-image'> {
  const type = 'container-image';
  const imageRef = checkText(spec.imageRef, 'imageRef');
  const digest = optionalText(spec.digest, 'digest')?.toLowerCase();
  if (/\s/.test(imageRef))
    throw badInput('imageRef', 'imageRef cannot hold spaces. It looks like nginx:1.27.');
  if (digest && !/^\w+:[\da-f]+$/.test(digest))
    throw badInput('digest', 'A digest looks like sha256:9f86d0...');
  return {
    type,
    ref: imageRef,
    declared: { imageRef, ...(digest && { digest }) },
    matches: (image) => matchesNativeName(image, imageRef),
    mismatchOf: ({ facts, origin }) =>
      origin === 'discovered' &&
      !!digest &&
      !hasDigest(facts, digest) &&
      `does not have the digest ${digest}`,
    listing: 'images',
    declare(draft, runtimeId) {
      const facts = { ...UNKNOWN_IMAGE, tags: [imageRef], digest: digest ?? null };
      return draft.upsert({ type, key: newId(), runtimeId, facts, edges: [containedIn(runtimeId)] });
    },
  };
}

export function containerRequest(spec: ContainerSpec): RegistrationRequest<'container-instance'> {
  const type = 'container-instance';
  const containerId = optionalText(spec.containerId, 'containerId')?.toLowerCase();
  const name = optionalText(spec.containerName?.replace(/^\s*\//, ''), 'containerName');
  const imageRef = optionalText(spec.imageRef, 'imageRef');
  const ref = name ?? containerId;
  if (ref === undefined) throw badInput('containerName', "Give the container's name or its id.");
  return {
    type,
    ref,
    matches: ({ facts }) =>
      (containerId !== undefined && hasIdPrefix(facts.containerId, containerId)) ||
      facts.containerName === name,
    mismatchOf({ facts }) {
      if (containerId && facts.containerId !== null && !hasIdPrefix(facts.containerId, containerId))
        return `has another id than ${containerId}`;
      if (name && facts.containerName !== name) return `is not called ${name}`;
      return (
        !!imageRef &&
        !!facts.imageRef &&
        !sameImageRef(facts.imageRef, imageRef) &&
        `runs ${facts.imageRef}, not ${imageRef}`
      );
    },
    listing: 'containers',
    declare(draft, runtimeId) {
      const image = dependentsOfType(draft, runtimeId, 'container-image').find(
        (each) => imageRef && !each.missing && matchesNativeName(each, imageRef),
      );
      const container = draft.upsert({
        type,
        key: newId(),
        runtimeId,
        facts: {
          ...DEFAULT_CONTAINER_FACTS,
          state: 'unknown',
          networkAttachments: [],
          containerId: containerId ?? null,
          containerName: ref,
          imageRef: imageRef ?? null,
        },
        edges: [containedIn(runtimeId), ...(image ? [containedIn(image.id)] : [])],
      });
      const key = naturalKey(container.id, 'container-exec-env');
      draft.upsert({
        type: 'container-exec-env',
        key,
        runtimeId,
        facts: UNKNOWN_EXEC_ENV,
        edges: [containedIn(container.id)],
      });
      return container;
    },
  };
}

export function volumeRequest(spec: VolumeSpec): RegistrationRequest<'container-volume'> {
  const type = 'container-volume';
  const volumeName = checkText(spec.volumeName, 'volumeName');
  const driver = optionalText(spec.driver, 'driver');
  return {
    type,
    ref: volumeName,
    matches: ({ facts }) => facts.volumeName === volumeName,
    mismatchOf: ({ facts }) =>
      !!driver &&
      facts.driver.toLowerCase() !== driver.toLowerCase() &&
      `has the driver ${facts.driver}, not ${driver}`,
    listing: 'volumes',
    declare: (draft, runtimeId) =>
      draft.upsert({
        type,
        key: naturalKey(runtimeId, type, volumeName),
        runtimeId,
        facts: {
          volumeName,
          driver: driver ?? 'local',
          mountPoint: null,
          backingPath: null,
          dataPath: null,
          scope: 'local',
          labels: {},
        },
        edges: [containedIn(runtimeId)],
      }),
  };
}
