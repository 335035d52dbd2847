// Values as people type them, turned into what the API takes.
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { badInput } from '../model/errors.js';
import { RESOURCE_TYPES, type ResourceType } from '../model/vocabulary.js';

const fold = (word: string): string => word.toLowerCase().replaceAll(/[\s_-]/g, '');

export function choose<T extends string>(text: string, choices: readonly T[], flag: string): T {
  const choice = choices.find((each) => fold(each) === fold(text));
  if (choice === undefined)
    throw badInput(flag, `${flag} must be one of ${choices.join(', ')}, not ${JSON.stringify(text)}.`);
  return choice;
}

export function toEnum(word: string): string {
  return word.toUpperCase().replaceAll('-', '_');
}

/** `container` and `volume` do for `container-instance` and `container-volume`. */
export function chooseType(text: string, flag: string): ResourceType {
  const full = fold(text) === 'container' ? 'container-instance' : `container-${text}`;
  return RESOURCE_TYPES.find((type) => fold(type) === fold(full)) ?? choose(text, RESOURCE_TYPES, flag);
}

/** The shell leaves a `~` alone in quotes and after `=`. A blank stays so, for the server to refuse. */
export function absolute(text: string): string {
  const path = text.trim().replace(/^~(?=\/|$)/, homedir());
  return path === '' || path.startsWith('/') ? path : resolve(path);
}

/** A ref that looks like a path is taken as one. */
export function refOf(text: string): string {
  return /^(~|\.\.?)(\/|$)/.test(text.trim()) ? absolute(text) : text;
}

/** `node>=18`, `node@18`, `node 18+` or `node`. The server judges both parts. */
export function parseRequirement(text: string): { command: string; version?: string } {
  const [, command = '', version] = /^([^\s<>=^~@!]*)\s*@?(.*)$/s.exec(text.trim()) ?? [];
  return { command, version: version || undefined };
}

/** Commander's way to gather a repeated flag. */
export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}
