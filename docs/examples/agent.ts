// Finds a container that has a tool and can write to a project, and prints the command that runs the tool there.
// PORTOLAN_TOKEN=$(portolan token --read) npx tsx docs/examples/agent.ts ~/shop node '>=18'
import { resolve } from 'node:path';

interface Placement {
  satisfied: boolean;
  container: { containerName: string; runtime: { endpoint: string } };
  view: { path: string };
  findings: { reason: string | null; executable: { path: string } | null }[];
}

const [project = '.', command = 'node', version] = process.argv.slice(2);

const query = `query ($command: String!, $version: String, $project: String!) {
  whereCanRun(
    requirements: [{ command: $command, version: $version }]
    filter: { sees: { path: $project, writable: true }, includeUnsatisfied: true }
  ) {
    satisfied
    container { containerName runtime { endpoint } }
    view { path }
    findings { reason executable { path } }
  }
}`;

const response = await fetch(`${process.env.PORTOLAN_URL ?? 'http://127.0.0.1:4000'}/graphql`, {
  method: 'POST',
  headers: { 'content-type': 'application/json', authorization: `Bearer ${process.env.PORTOLAN_TOKEN}` },
  body: JSON.stringify({ query, variables: { command, version, project: resolve(project) } }),
});
const { data, errors } = (await response.json()) as {
  data: { whereCanRun: Placement[] };
  errors?: { message: string }[];
};
if (errors) throw new Error(errors[0]?.message);

// Those that are satisfied come first.
const [best] = data.whereCanRun;
if (best?.satisfied) {
  const { container, view, findings } = best;
  const exec = ['exec', '--workdir', view.path, container.containerName, findings[0]?.executable?.path];
  console.log(JSON.stringify(['docker', '--host', container.runtime.endpoint, ...exec]));
} else {
  console.error(best?.findings[0]?.reason ?? 'No running container can write to that directory.');
  process.exitCode = 1;
}
