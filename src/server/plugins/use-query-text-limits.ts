import { isIntrospectionType, type ValidationRule } from 'graphql';
import type { Plugin } from 'graphql-yoga';
import type { Context } from '../../api/context.js';
import { limitExceeded } from '../errors.js';
import { parseWithLimits } from '../query-text.js';
import type { Settings } from '../settings.js';

const MAX_INTROSPECTIONS = 5;

/** Limits a query's tokens, nesting, names, strings and introspection aliases. */
export function useQueryTextLimits(settings: Settings): Plugin<Context> {
  return {
    onParse: ({ setParseFn }) => setParseFn((text) => parseWithLimits(settings, text)),
    onValidate: ({ addValidationRule }) => addValidationRule(limitIntrospectionAliases),
  };
}

/** Introspection is not charged to the object budget, and only aliases can make it much larger than the schema. */
const limitIntrospectionAliases: ValidationRule = (context) => {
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
