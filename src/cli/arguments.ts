// Converts command-line arguments to API values.
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { badInput } from '../model/errors.js';
import { RESOURCE_TYPES, type ResourceType } from '../model/vocabulary.js';

const normalize = (word: string): string => word.toLowerCase().replaceAll(/[\s_-]/g, '');

export function choose<T extends string>(text: string, choices: readonly T[], flag: string): T {
  const choice = choices.find((each) => normalize(each) === normalize(text));
  if (choice === undefined)
    throw badInput(flag, `${flag} must be one of ${choices.join(', ')}, not ${JSON.stringify(text)}.`);
  return choice;
}

export function toEnum(word: string): string {
  return word.toUpperCase().replaceAll('-', '_');
}

/** `container` and `volume` are short for `container-instance` and `container-volume`. */
export function chooseType(text: string, flag: string): ResourceType {
  const full = normalize(text) === 'container' ? 'container-instance' : `container-${text}`;
  return (
    RESOURCE_TYPES.find((type) => normalize(type) === normalize(full)) ?? choose(text, RESOURCE_TYPES, flag)
  );
}

/** The shell does not expand `~` in quotes or after `=`. */
export function expandHome(text: string): string {
  return text.replace(/^~(?=\/|$)/, homedir());
}

/** An empty path stays empty, so that the server rejects it. */
export function absolute(text: string): string {
  const path = expandHome(text.trim());
  return path === '' || path.startsWith('/') ? path : resolve(path);
}

export function looksLikePath(text: string): boolean {
  return /^(~|\.\.?)(\/|$)/.test(text.trim());
}

/** A ref that looks like a path is taken as one. */
export function refOf(text: string): string {
  return looksLikePath(text) ? absolute(text) : text;
}

/** `node>=18`, `node@18`, `node 18+` or `node`. The server validates both parts. */
export function parseRequirement(text: string): { command: string; version?: string } {
  const [, command = '', version] = /^([^\s<>=^~@!]*)\s*@?(.*)$/s.exec(text.trim()) ?? [];
  return { command, version: version || undefined };
}

/** A Commander argument parser that collects the values of a repeated flag. */
export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function parseSeconds(text: string | undefined, flag: string): number | undefined {
  if (text === undefined || /^\d{1,9}$/.test(text.trim())) return text === undefined ? text : Number(text);
  throw badInput(flag, `${flag} must be a whole number of seconds, not ${JSON.stringify(text)}.`);
}
