// The limits on a GraphQL operation, as plugins, so that they hold on every transport.
import { maxDepthPlugin } from '@escape.tech/graphql-armor-max-depth';
import {
  isIntrospectionType,
  type ExecutionArgs,
  type ExecutionResult,
  type GraphQLError,
  type ValidationRule,
} from 'graphql';
import { isAsyncIterable, type Plugin } from 'graphql-yoga';
import type { Context } from '../../api/context.js';
import type { ObjectBudget } from '../../api/object-budget.js';
import { limitExceeded, toGraphQLError } from '../errors.js';
import { MAX_STRING_LENGTH, parseWithin, stringTooLong } from '../query-text.js';
import type { Settings } from '../settings.js';
import { WorkBudget } from '../work-budget.js';

const MAX_INTROSPECTIONS = 5;
/** The error for each unknown field prints its whole object. No input type has nearly that many. */
const MAX_INPUT_FIELDS = 100;

export function useLimits(settings: Settings): Plugin<Context>[] {
  const { maxDepth } = settings;
  const refuseDepth = (): never => {
    throw limitExceeded(`The query is more than ${maxDepth} levels deep. Nest less, or use Query.graph.`);
  };
  return [
    {
      onParse: ({ setParseFn }) => setParseFn((text) => parseWithin(settings, text)),
      onValidate: ({ addValidationRule }) => addValidationRule(plainIntrospection),
    },
    maxDepthPlugin({ n: maxDepth, flattenFragments: true, onReject: [refuseDepth] }),
    objectLimit,
  ];
}

/** Introspection is not counted while it runs, and only aliases can make it much larger than the schema. */
const plainIntrospection: ValidationRule = (context) => {
  let roots = 0;
  return {
    Field({ alias, name }) {
      if (!alias) return;
      const parent = context.getParentType();
      if (parent && isIntrospectionType(parent))
        throw limitExceeded(`Fields inside introspection take no alias. Remove "${alias.value}:".`);
      if (['__schema', '__type'].includes(name.value) && ++roots > MAX_INTROSPECTIONS)
        throw limitExceeded(`A query may alias __schema and __type ${MAX_INTROSPECTIONS} times. Split it.`);
    },
  };
};

function objectionTo(variables: object): GraphQLError | undefined {
  const pending: unknown[] = Object.values(variables);
  for (const value of pending) {
    if (typeof value === 'string' && value.length > MAX_STRING_LENGTH) return stringTooLong();
    if (typeof value !== 'object' || value === null) continue;
    const members = Object.values(value);
    if (members.length > MAX_INPUT_FIELDS && !Array.isArray(value))
      return limitExceeded(
        `An object in the variables has more than ${MAX_INPUT_FIELDS} fields. Send only those of its type.`,
      );
    for (const member of members) pending.push(member);
  }
  return undefined;
}

/** It refuses with a result, since what is thrown here would close a whole WebSocket. */
function admit(
  { document, variableValues, contextValue: { budget } }: ExecutionArgs & { contextValue: Context },
  refuse: (result: ExecutionResult) => void,
): ObjectBudget {
  const objection = objectionTo(variableValues ?? {});
  if (objection) refuse({ errors: [objection] });
  if (budget instanceof WorkBudget) budget.weigh(document);
  return budget;
}

const objectLimit: Plugin<Context> = {
  onExecute({ args, setResultAndStopExecution }) {
    const budget = admit(args, setResultAndStopExecution);
    return {
      onExecuteDone({ result, setResult }) {
        if (!isAsyncIterable(result)) setResult(withinBudget(result, budget));
      },
    };
  },
  onSubscribe({ args, setResultAndStopExecution }) {
    const budget = admit(args, setResultAndStopExecution);
    return {
      onSubscribeResult({ result, setResult }) {
        if (isAsyncIterable(result)) setResult(untilFailure(result, budget));
      },
    };
  },
};

/** One error and no data, in place of half a response with an error for each field that was cut. */
function withinBudget(result: ExecutionResult, { overdraft }: ObjectBudget): ExecutionResult {
  return overdraft ? { data: null, errors: [toGraphQLError(overdraft)] } : result;
}

/** Ends a stream after an event that could not be delivered: going on would leave the client with a gap. */
function untilFailure(
  stream: AsyncIterable<ExecutionResult>,
  budget: ObjectBudget,
): AsyncIterableIterator<ExecutionResult> {
  const events = stream[Symbol.asyncIterator]();
  const end = async (): Promise<IteratorResult<ExecutionResult>> =>
    (await events.return?.()) ?? { done: true, value: undefined };
  let failed = false;
  return {
    async next() {
      if (failed) return end();
      budget.renew();
      const step = await events.next();
      if (step.done) return step;
      const value = withinBudget(step.value, budget);
      failed = !value.data;
      return { value, done: false };
    },
    return: end,
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}
