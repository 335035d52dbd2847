// Limits the size of an operation's variables, and reports a response that exceeds its budget.
import {
  getOperationAST,
  Kind,
  visit,
  type DocumentNode,
  type ExecutionArgs,
  type ExecutionResult,
  type GraphQLError,
} from 'graphql';
import { isAsyncIterable, type Plugin } from 'graphql-yoga';
import type { Context } from '../../api/context.js';
import type { ObjectBudget } from '../../api/object-budget.js';
import { limitExceeded, toGraphQLError } from '../errors.js';
import { MAX_STRING_LENGTH, stringTooLong } from '../query-text.js';
import { WorkBudget } from '../work-budget.js';

/** The error for each unknown field prints its whole object. No input type has nearly that many. */
const MAX_INPUT_FIELDS = 100;
const MAX_INPUT_VALUES = 50_000;

export const useExecutionLimits: Plugin<Context> = {
  onExecute({ args, setResultAndStopExecution }) {
    const budget = prepareBudget(args, setResultAndStopExecution);
    return {
      onExecuteDone({ result, setResult }) {
        if (!isAsyncIterable(result)) setResult(withinBudget(result, budget));
      },
    };
  },
  onSubscribe({ args, setResultAndStopExecution }) {
    const budget = prepareBudget(args, setResultAndStopExecution);
    return {
      onSubscribeResult({ result, setResult }) {
        if (isAsyncIterable(result)) setResult(untilFailure(result, budget));
      },
    };
  },
};

/** Each use of a variable is work for a resolver, so its values count once for each. */
function checkVariables(
  document: DocumentNode,
  variables: object,
  maxLength: number,
): GraphQLError | undefined {
  let total = 0;
  let uses: Map<string, number> | undefined;
  for (const [name, variable] of Object.entries(variables)) {
    const pending: unknown[] = [variable];
    for (const value of pending) {
      if (typeof value === 'string' && value.length > maxLength) return stringTooLong();
      if (typeof value !== 'object' || value === null) continue;
      const members = Object.values(value);
      if (members.length > MAX_INPUT_FIELDS && !Array.isArray(value))
        return limitExceeded(
          `An object in the variables has more than ${MAX_INPUT_FIELDS} fields. Send only those of its type.`,
        );
      for (const member of members) pending.push(member);
    }
    if (pending.length > 1) total += pending.length * ((uses ??= countUses(document)).get(name) ?? 1);
  }
  if (total <= MAX_INPUT_VALUES) return undefined;
  return limitExceeded(
    `The variables have more than ${MAX_INPUT_VALUES} values, counted once for each use. Send shorter lists, or split the query.`,
  );
}

/** A command's input is only passed on, so the limit on the request's size is enough for it. */
function runsOnlyCommands(document: DocumentNode, operationName: ExecutionArgs['operationName']): boolean {
  const roots = getOperationAST(document, operationName)?.selectionSet.selections;
  return roots?.every((root) => root.kind === Kind.FIELD && root.name.value === 'containerExec') ?? false;
}

function countUses(document: DocumentNode): Map<string, number> {
  const uses = new Map<string, number>();
  visit(document, {
    VariableDefinition: () => false,
    Variable: ({ name }) => void uses.set(name.value, (uses.get(name.value) ?? 0) + 1),
  });
  return uses;
}

/** Rejects by setting a result, since an error thrown here would close the whole WebSocket. */
function prepareBudget(
  {
    document,
    operationName,
    variableValues,
    contextValue: { budget, role },
  }: ExecutionArgs & { contextValue: Context },
  refuse: (result: ExecutionResult) => void,
): ObjectBudget {
  const error = checkVariables(
    document,
    variableValues ?? {},
    role !== 'read' && runsOnlyCommands(document, operationName) ? Infinity : MAX_STRING_LENGTH,
  );
  if (error) refuse({ errors: [error] });
  if (budget instanceof WorkBudget) budget.weigh(document);
  return budget;
}

/** One error and no data, in place of half a response with an error for each field that was cut. */
function withinBudget(result: ExecutionResult, { limitError }: ObjectBudget): ExecutionResult {
  return limitError ? { data: null, errors: [toGraphQLError(limitError)] } : result;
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
      budget.reset();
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
