import { Option, type Command } from 'commander';
import {
  flagOf,
  SETTINGS,
  variableOf,
  type Flags,
  type Setting,
  type SettingName,
} from '../server/settings.js';

/** Adds these settings' flags to a command. Parsing fills the result with raw values, which `readSetting` validates. */
export function addSettingOptions(command: Command, names: readonly SettingName[]): Flags {
  const flags: Flags = {};
  for (const name of names) {
    const { placeholder, description, shownDefault, repeatable }: Setting<unknown> = SETTINGS[name];
    const notes = [
      repeatable && 'repeatable',
      shownDefault && `default: ${shownDefault}`,
      `env: ${variableOf(name)}`,
    ];
    const option = new Option(
      placeholder ? `${flagOf(name)} <${placeholder}>` : flagOf(name),
      `${description} (${notes.filter(Boolean).join(', ')})`,
    );
    command.addOption(option).on(`option:${option.name()}`, (text: string = 'true') => {
      flags[name] = [...(flags[name] ?? []), text];
    });
  }
  return flags;
}
