// The only commands that are ever run. Each pattern matches a whole name or the start of a line, and # is the version.

export interface KnownTool {
  readonly args: readonly string[];
  readonly output: RegExp;
  /** The packages whose version is the tool's own. Others only bundle it, or wrap whichever version is selected. */
  readonly packages: RegExp;
}

// prettier-ignore
const TABLE: readonly (readonly [command: string, args: string, output: string, packages: string])[] = [
  ['node|nodejs',                '--version',        'v#',                             'nodejs(-?\\d+|-current)?'],
  ['npm|npx',                    '--version',        '#$',                             'npm'],
  ['yarn|yarnpkg',               '--version',        '#$',                             'yarn'],
  ['pnpm',                       '--version',        '#$',                             'pnpm'],
  ['corepack',                   '--version',        '#$',                             'corepack'],
  ['deno',                       '--version',        'deno #',                         'deno'],
  ['bun',                        '--version',        '#$',                             'bun'],
  ['tsc',                        '--version',        'Version #',                      '(node-)?typescript'],
  ['python(2|2\\.7|3|3\\.\\d+)?', '--version',       'Python #',                       'python(\\d\\.\\d+(-minimal)?|3\\d*)?|platform-python'],
  ['pip3?',                      '--version',        'pip #',                          '(py(thon)?3-)?pip'],
  ['uv',                         '--version',        'uv #',                           'uv'],
  ['poetry',                     '--version',        'Poetry \\(?version #',           '(python3-)?poetry'],
  ['ruff',                       '--version',        'ruff #',                         'ruff'],
  ['go',                         'version',          'go version go#',                 'go|golang-([\\d.]+-go|bin)'],
  ['rustc',                      '--version',        'rustc #',                        'rustc?'],
  ['cargo',                      '--version',        'cargo #',                        ''],
  ['java',                       '-version',         '(?:openjdk|java) version "#',    ''],
  ['javac',                      '-version',         'javac #',                        ''],
  ['mvn',                        '--version',        '.*Apache Maven #',               'maven'],
  ['gradle',                     '--version',        'Gradle #',                       'gradle'],
  ['dotnet',                     '--version',        '#$',                             ''],
  ['ruby',                       '--version',        'ruby #',                         'ruby(\\d\\.\\d+)?'],
  ['gem',                        '--version',        '#$',                             'ruby-?gems'],
  ['php',                        '--version',        'PHP #',                          'php[\\d.]*(-cli)?'],
  ['perl',                       '--version',        'This is perl.*\\(v#\\)',         'perl(-base|-interpreter)?'],
  ['lua',                        '-v',               'Lua #',                          'lua[\\d.]*'],
  ['zig',                        'version',          '#$',                             'zig'],
  ['gcc|g\\+\\+',                '--version',        '\\S+ \\(.*\\) #',                '(gcc|g\\+\\+)(-c\\+\\+|-\\d+(-\\w+-linux-\\w+)?)?'],
  ['clang|clang\\+\\+',          '--version',        '.*clang version #',              'clang-?\\d*'],
  ['make',                       '--version',        'GNU Make #',                     'make'],
  ['cmake',                      '--version',        'cmake version #',                'cmake'],
  ['ninja',                      '--version',        '#$',                             'ninja(-build)?'],
  ['git',                        '--version',        'git version #',                  'git(-core)?'],
  ['bash',                       '--version',        'GNU bash, \\S+ #',               'bash'],
  ['curl',                       '--version',        'curl #',                         'curl(-minimal)?'],
  ['jq',                         '--version',        'jq-#',                           'jq'],
  ['openssl',                    'version',          '(?:OpenSSL|LibreSSL) #',         'openssl'],
  ['sqlite3',                    '--version',        '# ',                             'sqlite3?'],
  ['psql',                       '--version',        'psql \\(PostgreSQL\\) #',        'postgresql(-client-\\d+|\\d*(-client)?)'],
  ['pg_(dump|dumpall|restore|basebackup|isready)|pgbench|(create|drop)(db|user)', '--version', '\\S+ \\(PostgreSQL\\) #', 'postgresql(-client-\\d+|-\\d+|\\d*(-client)?)'],
  ['docker',                     '--version',        'Docker version #',               'docker(\\.io|-ce-cli|-cli)'],
  ['kubectl',                    'version --client', 'Client Version: v#',             'kubectl'],
  ['helm',                       'version --short',  'v#',                             'helm'],
  ['terraform',                  'version',          'Terraform v#',                   'terraform'],
  ['gopls',                      'version',          'golang.org/x/tools/gopls v#',    'gopls'],
  ['rust-analyzer',              '--version',        'rust-analyzer #',                ''],
  ['clangd',                     '--version',        '.*clangd version #',             'clangd-\\d+'],
  ['typescript-language-server', '--version',        '#$',                             'typescript-language-server'],
  ['bash-language-server',       '--version',        '#$',                             'bash-language-server'],
  ['lua-language-server',        '--version',        '#$',                             'lua-language-server'],
  ['pyright',                    '--version',        'pyright #',                      'pyright'],
  ['pylsp',                      '--version',        'pylsp v#',                       'python3-pylsp|python.lsp.server'],
  ['solargraph',                 '--version',        '#$',                             '(ruby-)?solargraph'],
];

/** Versions are stored and displayed, so an overlong one does not match. */
const VERSION = String.raw`(?![\w.-]{129})(\d+(?:\.\d+)*(?:_\d+|-?(?:alpha|beta|rc|pre|dev|nightly|ea|a|b(?=\d))[.\d]*|[a-z]\b)?)`;

const TOOLS = TABLE.map(([command, args, output, packages]) => ({
  command: new RegExp(`^(?:${command})$`),
  args: args.split(' '),
  output: new RegExp(`^${output.replace('#', VERSION)}`, 'm'),
  packages: new RegExp(`^(?:${packages})$`, 'i'),
}));

export function knownTool(command: string): KnownTool | undefined {
  return TOOLS.find((tool) => tool.command.test(command));
}

/** Whether the package's version is the command's. Assumed for a command that is not in the table. */
export function isVersionSourceFor(packageName: string, command: string): boolean {
  return knownTool(command)?.packages.test(packageName) ?? true;
}
