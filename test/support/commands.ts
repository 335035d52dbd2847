// What the command line offers, read from its own help.
import { Command } from 'commander';
import { addCommands } from '../../src/cli/program.js';

async function helpOf(path: string[]) {
  let help = '';
  const program = addCommands(new Command().configureOutput({ writeOut: (text) => (help += text) }));
  // Commander ends the help by throwing.
  await program.parseAsync([...path, '--help'], { from: 'user' }).catch(() => {});
  return help;
}

/** A line for each command, alias and flag, such as `serve --port VALUE`. */
export async function commandLines(path: string[] = []): Promise<string[]> {
  const help = await helpOf(path);
  const flags = [...help.matchAll(/^ {2}(?:(-\w), )?(--[\w-]+)( <)?/gm)].flatMap(([, short, long, value]) =>
    [short, long].flatMap((flag) => (flag ? `${flag}${value ? ' VALUE' : ''}` : [])),
  );
  const listed = /^Commands:\n((?: .*\n)+)/m.exec(help)?.[1] ?? '';
  const commands = [...listed.matchAll(/^ {2}(?!help\b)([\w|-]+)/gm)].map(([, names]) => names!.split('|'));
  // Each type has flags of its own.
  const types =
    path.join(' ') === 'resource add' ? /One of ([\s\S]*?[^,\s])\n/.exec(help)![1]!.split(/,\s+/) : [];
  commands.push(...types.map((type) => [type]));
  const below = await Promise.all(commands.map(([name]) => commandLines([...path, name!])));
  return [...[...flags, ...commands.flat()].map((word) => [...path, word].join(' ')), ...below.flat()];
}
