// `resource add`. Each type's flags come from `TYPE_TABLE`.
import { Command, Option } from 'commander';
import { badInput } from '../model/errors.js';
import { TYPE_TABLE, type ArgumentDefinition } from '../model/resource-types.js';
import { RESOURCE_TYPES, SANDBOX_STRATEGIES, type ResourceType } from '../model/vocabulary.js';
import { absolute, choose, chooseType, collect, parseRequirement, toEnum } from './arguments.js';
import { addClientOptions, type ClientOptions } from './client.js';
import { DETAILS, printOutcome, type ResourceDetails } from './resource-view.js';

interface AddOptions extends ClientOptions {
  readonly runtime?: string;
  readonly host?: string;
  readonly project?: readonly string[];
  readonly description?: string;
  readonly sandboxStrategy?: string;
}

const ADDABLE = RESOURCE_TYPES.filter((type) => TYPE_TABLE[type].arguments);

export function addAddCommand(resource: Command): void {
  const add = resource
    .command('add')
    .description('Register a resource, or adopt the one that was discovered')
    .argument('<type>', `One of ${ADDABLE.join(', ')}`)
    .argument('[name and flags...]', 'See `resource add TYPE --help`')
    .passThroughOptions();
  add.action((type: string, rest: string[]) =>
    commandFor(chooseType(type, 'The type'), add)
      .parseAsync(rest, { from: 'user' })
      .then(() => {}),
  );
}

export function strategyOf(text: string): string {
  return toEnum(choose(text, SANDBOX_STRATEGIES, '--sandbox-strategy'));
}

function commandFor(type: ResourceType, parent: Command): Command {
  const { arguments: definitions, description, parents } = TYPE_TABLE[type];
  if (!definitions)
    throw badInput('type', `A ${type} is only discovered. You can add: ${ADDABLE.join(', ')}.`);
  const command = new Command(`portolan resource add ${type}`)
    .copyInheritedSettings(parent)
    .description(description)
    .argument('[name]', 'Its registry name, as name or namespace/name');
  const options = definitions.map((definition) => ({ definition, option: optionFor(definition) }));
  for (const { option } of options) command.addOption(option);
  if (parents.some((each) => each.type === 'container-runtime'))
    command.option('--runtime <REF>', 'Its runtime, where several could be meant');
  if (definitions.some(({ flag }) => flag === '--path'))
    command.option('--host <NAME>', 'Its host, where there are several');
  command
    .option('--project <NAME>', 'Link it to a project (repeatable)', collect)
    .option('--description <TEXT>', 'Say what it is')
    .option('--sandbox-strategy <STRATEGY>', `One of ${SANDBOX_STRATEGIES.join(', ')}`);
  const connect = addClientOptions(command);

  return command.action(async (name: string | undefined, given: AddOptions) => {
    const typed = (option: Option): string | string[] | undefined =>
      command.getOptionValue(option.attributeName()) as string | undefined;
    const inContainer = command.getOptionValue('container') !== undefined;
    const fields = options.map(({ definition, option }) => [
      definition.field,
      valueOf(definition, typed(option), inContainer),
    ]);
    const input = {
      name,
      description: given.description,
      projects: given.project,
      sandboxStrategy: given.sandboxStrategy === undefined ? undefined : strategyOf(given.sandboxStrategy),
      spec: {
        [type.replaceAll(/-(.)/g, (_, letter: string) => letter.toUpperCase())]: {
          ...Object.fromEntries(fields),
          runtime: given.runtime,
          host: given.host,
        },
      },
    };
    const { resourceAdd } = await (
      await connect()
    ).request<{ resourceAdd: { resource: ResourceDetails } }>(
      `mutation ($input: ResourceAddInput!) { resourceAdd(input: $input) { resource { ${DETAILS} } } }`,
      { input },
    );
    printOutcome('Added', resourceAdd.resource, given.json);
  });
}

function optionFor({ flag, description, required, repeatable, choices }: ArgumentDefinition): Option {
  const notes = [required && 'required', repeatable && 'repeatable', choices?.join(', ')].filter(Boolean);
  const option = new Option(
    `${flag} <${toEnum(flag.slice(2))}>`,
    description + (notes.length > 0 ? ` (${notes.join('; ')})` : ''),
  );
  return (repeatable ? option.argParser(collect) : option).makeOptionMandatory(required ?? false);
}

function valueOf(
  { flag, choices, isPath }: ArgumentDefinition,
  typed: string | string[] | undefined,
  inContainer: boolean,
): unknown {
  // The one flag that repeats is --requires.
  if (typeof typed !== 'string') return typed?.map(parseRequirement);
  if (choices) return toEnum(choose(typed, choices, flag));
  return isPath && !inContainer && !/^unix:/i.test(typed) ? absolute(typed) : typed;
}
