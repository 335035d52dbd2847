// Fields that call an engine are slow and may write, so a subscription must not run them for each change.
import { getArgumentValues, TypeInfo, visit, visitWithTypeInfo } from 'graphql';
import type {
  ExecutableDefinitionNode,
  FieldNode,
  GraphQLField,
  GraphQLNamedType,
  GraphQLResolveInfo,
} from 'graphql';
import { badInput } from '../model/errors.js';

type Condition = (args: Record<string, unknown>) => boolean;
type Field = GraphQLField<unknown, unknown>;

export type Selection = Pick<GraphQLResolveInfo, 'schema' | 'operation' | 'fragments' | 'variableValues'>;

/** A field's `extensions`, marking it as one that calls an engine. */
export function callsEngine(when: Condition = () => true): { callsEngine: Condition } {
  return { callsEngine: when };
}

export function isEngineCall(field: Field, node: FieldNode, { variableValues }: Selection): boolean {
  const callsWith = field.extensions.callsEngine as Condition | undefined;
  return callsWith?.(getArgumentValues(field, node, variableValues)) ?? false;
}

/** Visits each field of the operation, and of the fragments that it uses. */
export function visitFields(
  { schema, operation, fragments }: Selection,
  onField: (parent: GraphQLNamedType, field: Field, node: FieldNode) => void,
): void {
  const typeInfo = new TypeInfo(schema);
  const definitions = new Set<ExecutableDefinitionNode | undefined>([operation]);
  const visitor = visitWithTypeInfo(typeInfo, {
    FragmentSpread: (spread) => void definitions.add(fragments[spread.name.value]),
    Field(node) {
      const [parent, field] = [typeInfo.getParentType(), typeInfo.getFieldDef()];
      if (parent && field) onField(parent, field, node);
    },
  });
  for (const definition of definitions) if (definition) visit(definition, visitor);
}

export function refuseEngineFields(selection: Selection): void {
  visitFields(selection, (_, field, node) => {
    if (isEngineCall(field, node, selection))
      throw badInput(
        field.name,
        `${field.name} asks an engine, so it cannot be selected here. Use a query for it.`,
      );
  });
}
