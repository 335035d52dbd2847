import type { RequirementInput } from '../api/generated.js';

/** Spaces or commas before a command, which is a path or has a letter, as `7z` does. `v20`, `3.x` and `1.0-rc1` are versions. */
const BEFORE_COMMAND = /(?<![<>=^~@\s,])[\s,]+(?!v\d+(?![\da-z]))(?=\d*[a-z_]|\/)/i;

/** `node >= 18, git python3@3.11` as three requirements. The server validates each part. */
export function parseRequirements(text: string): RequirementInput[] {
  return text
    .replaceAll(/['"]/g, '')
    .replaceAll(/^[\s,]+|[\s,]+$/g, '')
    .split(BEFORE_COMMAND)
    .filter(Boolean)
    .map((each) => {
      const [, command = '', version] = /^([^\s<>=^~@!]*)\s*@?(.*)$/s.exec(each) ?? [];
      return { command, version: version || null };
    });
}
