// Copies one table from SQLite to PostgreSQL. Tables and columns are read from the databases, so a new one is copied too.
import type pg from 'pg';
import type { Database, Value } from './database.js';

export type Row = Readonly<Record<string, Value>>;

/** About a megabyte of the log. */
const BATCH_ROWS = 1000;

/** Without the list of migrations, which each database has for itself. */
export function listTables(source: Database): Promise<string[]> {
  return readNames(
    source,
    "SELECT name FROM sqlite_master WHERE type = 'table' AND name GLOB 'portolan_*' AND name != 'portolan_migration'",
  );
}

/** Returns the number of rows. */
export async function copyTable(
  source: Database,
  target: pg.Client,
  table: string,
  convert: (row: Row) => Row,
  onProgress: (rowCount: number) => void,
): Promise<number> {
  const columns = await readNames(source, 'SELECT name FROM pragma_table_info(?)', table);
  const [name, names] = [
    target.escapeIdentifier(table),
    columns.map((each) => target.escapeIdentifier(each)),
  ];
  const fields = columns.map((column, index) => `${target.escapeLiteral(column)}, ${names[index]}`);
  // One JSON text for each batch: Prisma takes longer for each row than both databases together.
  const select = `SELECT json_group_array(json_object(${fields.join()})) AS batch, CAST(max(position) AS TEXT) AS last
    FROM (SELECT rowid AS position, * FROM ${name} WHERE rowid > CAST(? AS INTEGER) ORDER BY rowid LIMIT ${BATCH_ROWS})`;
  const insert = `INSERT INTO ${name} (${names.join()})
    SELECT ${names.join()} FROM json_populate_recordset(NULL::${name}, $1)`;

  let [count, after] = [0, '-1'];
  for (;;) {
    const [{ batch, last }] = await source.read((client) =>
      client.$queryRawUnsafe<[{ batch: string; last: string | null }]>(select, after),
    );
    if (last === null) break;
    const rows = (JSON.parse(batch) as Row[]).map(convert);
    await target.query(insert, [JSON.stringify(rows, withoutNul)]);
    [count, after] = [count + rows.length, last];
    onProgress(count);
  }
  // Without statistics, the first queries on a long history would read all of it.
  await target.query(`ANALYZE ${name}`);
  return count;
}

/** PostgreSQL's text has no NUL. Documents are JSON, which escapes it, so only a column for searching can change. */
function withoutNul(_: string, value: unknown): unknown {
  return typeof value === 'string' ? value.replaceAll('\0', '\uFFFD') : value;
}

async function readNames(source: Database, sql: string, ...values: string[]): Promise<string[]> {
  const rows = await source.read((client) => client.$queryRawUnsafe<{ name: string }[]>(sql, ...values));
  return rows.map(({ name }) => name);
}
