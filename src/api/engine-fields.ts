// Fields that ask an engine are slow and may write, so a stream of changes must not run them for each change.
import { getArgumentValues, TypeInfo, visit, visitWithTypeInfo } from 'graphql';
import type { ExecutableDefinitionNode, GraphQLResolveInfo } from 'graphql';
import { badInput } from '../model/errors.js';

type Condition = (args: Record<string, unknown>) => boolean;

/** A field's `extensions`, marking it as one that asks an engine. */
export function asksEngine(when: Condition = () => true): { asksEngine: Condition } {
  return { asksEngine: when };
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
      const asks = field?.extensions.asksEngine as Condition | undefined;
      if (field && asks?.(getArgumentValues(field, node, variableValues))) {
        throw badInput(
          field.name,
          `${field.name} asks an engine, so it cannot be selected here. Use a query for it.`,
        );
      }
    },
  });
  for (const definition of definitions) if (definition) visit(definition, visitor);
}
