// Installs and builds whatever is missing or out of date. It is JavaScript because it runs before anything is installed.
import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const filesIn = (path) =>
  statSync(path).isDirectory() ? readdirSync(path).flatMap((name) => filesIn(join(path, name))) : [path];

/** Runs `build` unless `output` was made from exactly these inputs. */
function step(title, inputs, output, build) {
  const hash = createHash('sha256');
  for (const file of inputs.flatMap(filesIn)) hash.update(file).update(readFileSync(file));
  const digest = hash.digest('hex');
  const stamp = join(output, '.built-from');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;

  console.error(`${title}...`);
  try {
    build();
  } catch (error) {
    console.error(
      `${error.stdout ?? ''}${error.stderr ?? ''}\n${title} failed: ${error.message.split('\n')[0]}`,
    );
    process.exit(1);
  }
  writeFileSync(stamp, digest);
}

const run = (command) => execSync(command, { stdio: 'pipe', encoding: 'utf8' });

// As npm's `prepare`, this runs inside an install, which has just installed the packages. Packing installs none.
const { npm_lifecycle_event: event, npm_command: command } = process.env;
const installing = event === 'prepare' && !['pack', 'publish'].includes(command);
// No install script is needed, and Prisma's would download a binary.
step('Installing packages', ['package-lock.json'], 'node_modules', () => {
  if (!installing) run('npm ci --include=dev --ignore-scripts');
});

step(
  'Generating the database clients',
  ['package-lock.json', 'prisma/schema.prisma'],
  'src/store/generated',
  () => run('npm run generate:clients'),
);

step(
  'Compiling',
  [
    'package-lock.json',
    'tsconfig.json',
    'vite.config.ts',
    'vite.graphiql.config.ts',
    'vite.server.config.ts',
    'vite.worker.config.ts',
    'src',
  ],
  'dist',
  () => {
    rmSync('dist', { recursive: true, force: true });
    run('npm run compile');
    chmodSync('dist/cli/main.js', 0o755);
  },
);
