// Fields that call an engine are slow and may write, so a subscription must not run them for each change.
import { getArgumentValues, TypeInfo, visit, visitWithTypeInfo } from 'graphql';
import type { ExecutableDefinitionNode, GraphQLResolveInfo } from 'graphql';
import { badInput } from '../model/errors.js';

type Condition = (args: Record<string, unknown>) => boolean;

/** A field's `extensions`, marking it as one that calls an engine. */
export function callsEngine(when: Condition = () => true): { callsEngine: Condition } {
  return { callsEngine: when };
}

export function refuseEngineFields({
  schema,
  operation,
  fragments,
  variableValues,
}: GraphQLResolveInfo): void {
  const typeInfo = new TypeInfo(schema);
  const definitions = new Set<ExecutableDefinitionNode | undefined>([operation]);
  const visitor = visitWithTypeInfo(typeInfo, {
    FragmentSpread: (spread) => void definitions.add(fragments[spread.name.value]),
    Field(node) {
      const field = typeInfo.getFieldDef();
      const callsWith = field?.extensions.callsEngine as Condition | undefined;
      if (field && callsWith?.(getArgumentValues(field, node, variableValues))) {
        throw badInput(
          field.name,
          `${field.name} asks an engine, so it cannot be selected here. Use a query for it.`,
        );
      }
    },
  });
  for (const definition of definitions) if (definition) visit(definition, visitor);
}
