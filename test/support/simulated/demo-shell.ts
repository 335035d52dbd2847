// The few commands that the demo's containers can run.
import { posix } from 'node:path';
import { namesBelow, type Disk, type RunCommand } from './disks.js';

const PATH = ['/usr/local/bin', '/usr/bin', '/bin'];

const succeed = (text: string) => ({ output: text, exitCode: 0 });
const fail = (text: string, exitCode = 1) => ({ output: `${text}\n`, exitCode });

function list(disk: Disk, path: string) {
  const names = new Set(namesBelow(disk, posix.resolve('/', path)).map((name) => `${name.split('/')[0]}\n`));
  return names.size > 0 ? succeed([...names].toSorted().join('')) : fail(`ls: ${path}: No such directory`);
}

export const runDemoCommand: RunCommand = (disk, argv) => {
  const isScript = posix.basename(argv[0]) === 'sh' && argv[1] === '-c';
  const [program, ...args] = isScript ? argv[2].trim().split(/\s+/) : argv;
  if (program === 'echo') return succeed(`${args.join(' ')}\n`);
  if (program === 'ls') return list(disk, args.find((arg) => !arg.startsWith('-')) ?? '/');
  if (program === 'cat') {
    const content = disk.get(posix.resolve('/', args[0] ?? ''));
    return content === undefined ? fail(`cat: ${args[0]}: No such file`) : succeed(content);
  }
  const version = PATH.map((directory) => disk.get(posix.resolve(directory, program))).find(Boolean);
  return version && /^(-v|-V|--version)$/.test(args.join(' '))
    ? succeed(version)
    : fail(`${program}: a simulated container runs only echo, ls, cat, and its tools with --version`, 127);
};
