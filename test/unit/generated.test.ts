import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isIntrospectionType } from 'graphql';
import { expect, test } from 'vitest';
import { GENERATED_FILES } from '../../scripts/generated-files.js';
import { schema } from '../../src/api/schema.js';
import { ROOT } from '../support/cli.js';

test.each(Object.keys(GENERATED_FILES))('%s is what `npm run generate` writes', (file) => {
  expect(readFileSync(join(ROOT, file), 'utf8')).toBe(GENERATED_FILES[file]);
});

test('every type, field, argument and enum value has a description', () => {
  const types: any[] = Object.values(schema.getTypeMap()).filter((type) => !isIntrospectionType(type));
  const undescribed = types.flatMap((type) => {
    const members: any[] = type.getValues?.() ?? Object.values(type.getFields?.() ?? {});
    return [type, ...members, ...members.flatMap((member) => member.args ?? [])]
      .filter(({ description }) => !description?.trim())
      .map(({ name }) => `${type.name}: ${name}`);
  });
  expect(types.length).toBeGreaterThan(50);
  expect(undescribed).toEqual([]);
});
