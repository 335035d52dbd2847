import { containerOf } from '../../graph/inherited-state.js';
import { PortolanError } from '../../model/errors.js';
import type { ExecEnv } from '../../model/resource.js';
import { requirePresent, requireAdmin, type Context } from '../context.js';
import { callsEngine } from '../engine-fields.js';
import { ExecEnvRef } from '../refs.js';
import { containerField, fact, implementResource, KeyValueRef, sortedByKey } from './resource-fields.js';

/** Reads from the engine on every call: secrets are never stored. */
async function revealEnvironment(execEnv: ExecEnv, context: Context): Promise<ReadonlyMap<string, string>> {
  requireAdmin(context, 'Revealing environment values');
  const { containerId, containerName } = requirePresent(containerOf(context.graph, execEnv)).facts;
  const { engine } = context.watchers.connectionTo(execEnv.runtimeId);
  const environment = containerId && (await engine.revealEnvironment(containerId));
  if (!environment) throw new PortolanError('NOT_FOUND', `Its engine has no container ${containerName}.`);
  return environment;
}

implementResource(
  ExecEnvRef,
  'container-exec-env',
  (t) => ({
    pathDirs: t.stringList(
      fact('pathDirs', "Its PATH in order, or its engine's default where it sets none."),
    ),
    envVars: t.field({
      type: [KeyValueRef],
      nullable: true,
      description: 'Sorted by name. Values are withheld but for a short list of harmless names.',
      args: {
        reveal: t.arg.boolean({
          defaultValue: false,
          description: 'Asks the engine for all values. Needs the admin role.',
        }),
      },
      extensions: callsEngine((args) => args.reveal === true),
      resolve: (execEnv, args, context) =>
        args.reveal
          ? revealEnvironment(execEnv, context).then(sortedByKey)
          : sortedByKey(Object.entries(execEnv.facts.envVars)),
    }),
    shell: t.string({
      nullable: true,
      ...fact('shell', 'The shell that its SHELL variable or its image names.'),
    }),
    os: t.string({ nullable: true, ...fact('os', 'Its operating system, such as `linux`.') }),
    architecture: t.string({ nullable: true, ...fact('architecture', 'As OCI spells it, such as `amd64`.') }),
    user: t.string({
      nullable: true,
      ...fact('user', 'Whom commands run as. Null where none is set, which means root.'),
    }),
    workingDir: t.string({ nullable: true, ...fact('workingDir', 'Where commands start.') }),
  }),
  [containerField],
);
