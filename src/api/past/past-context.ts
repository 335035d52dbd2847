// The context in which resolvers see an earlier graph, and the fields that cannot be answered in it.
import type { GraphQLField, GraphQLNamedType } from 'graphql';
import type { Moment } from '../../changelog/moments.js';
import { badInput } from '../../model/errors.js';
import type { ApiServices, Context } from '../context.js';
import { isEngineCall, visitFields, type Selection } from '../engine-fields.js';

/** A root field that is not listed is refused, so that a new one cannot pass off the present as the past. */
const PAST_ROOT_FIELDS = new Set(
  `changesBetween container containerEvents containers controlEvents executables graph history historyStart images
  links lookup mayReadLogs moment networks node pathViews resource resourceTypes resources revision role runtimes
  volume volumes`.split(/\s+/),
);
/** These are not in the log, so only their present is known. */
const UNLOGGED_TYPES = /^\[*(Fork|Operation|Sandbox|Server|Snapshot)(Connection)?[\]!]*$/;

/** Stands in for a service, so that a field which nobody marked fails, and does not answer from the present. */
const PRESENT_ONLY = new Proxy(
  {},
  {
    get() {
      throw badInput('asOf', 'This field knows only the present. Ask for it in a query of its own.');
    },
  },
) as never;

type PresentServices = Exclude<keyof ApiServices, 'graph' | 'changelog' | 'limits' | 'sharesLogs'>;

const WITHHELD: Readonly<Record<PresentServices, never>> = {
  catalog: PRESENT_ONLY,
  cluster: PRESENT_ONLY,
  commands: PRESENT_ONLY,
  disk: PRESENT_ONLY,
  finder: PRESENT_ONLY,
  host: PRESENT_ONLY,
  logStreams: PRESENT_ONLY,
  quotas: PRESENT_ONLY,
  sandboxes: PRESENT_ONLY,
  usage: PRESENT_ONLY,
  watchers: PRESENT_ONLY,
};

/** What to lay over a request's context. */
export function pastContextOf({ changelog, cluster, past }: Context, moment: Moment): Partial<Context> {
  return {
    ...WITHHELD,
    graph: moment.graph,
    past: { moment, source: past?.source ?? { changelog, cluster } },
  };
}

export function refusePresentFields(selection: Selection): void {
  const knowsOnlyPresent = (
    parent: GraphQLNamedType,
    { name, type }: GraphQLField<unknown, unknown>,
  ): boolean =>
    parent === selection.schema.getQueryType()
      ? !name.startsWith('__') && !PAST_ROOT_FIELDS.has(name)
      : UNLOGGED_TYPES.test(parent.name) || UNLOGGED_TYPES.test(String(type));
  visitFields(selection, (parent, field, node) => {
    const reason = isEngineCall(field, node, selection)
      ? 'asks an engine'
      : knowsOnlyPresent(parent, field) && 'is not in the history';
    if (reason)
      throw badInput(
        field.name,
        `${parent.name}.${field.name} ${reason}, so it has no answer for a past moment. Ask for it in a query of its own.`,
      );
  });
}
