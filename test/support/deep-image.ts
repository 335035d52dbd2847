import { readFileSync, writeFileSync } from 'node:fs';
import { onTestFinished } from 'vitest';
import type { LabEngine } from './engines.js';
import { inLabDirectory } from './lab.js';
import { shellIn } from './sandboxes.js';
import { sha256, temporaryDirectory } from './temporary.js';

const TAG = 'localhost/deep:1';

/** The lab's busybox as an image of this many layers, for as long as the test lasts. */
export async function loadImageWithLayers(engine: LabEngine, layers: number) {
  const directory = temporaryDirectory();
  const added = Array.from({ length: layers - 1 }, (_, index) => `layer${index}`);
  shellIn(
    directory,
    `cp '${inLabDirectory('rootfs.tar')}' .; for f in ${added.join(' ')}; do touch $f; tar -cf $f.tar $f; done`,
  );
  const Layers = ['rootfs', ...added].map((name) => `${name}.tar`);
  const diff_ids = Layers.map((name) => `sha256:${sha256(readFileSync(`${directory}/${name}`))}`);
  const { Architecture: architecture, Config: config } = await engine.call(
    'GET',
    '/images/lab/busybox:1/json',
  );
  const history = Layers.map(() => ({ created: '2024-01-01T00:00:00Z' }));
  writeFileSync(
    `${directory}/config.json`,
    JSON.stringify({
      ...history[0],
      os: 'linux',
      architecture,
      config,
      history,
      rootfs: { type: 'layers', diff_ids },
    }),
  );
  writeFileSync(
    `${directory}/manifest.json`,
    JSON.stringify([{ Config: 'config.json', RepoTags: [TAG], Layers }]),
  );
  shellIn(directory, 'tar -cf image *.json *.tar');
  await engine.cli('load', '--input', `${directory}/image`);
  onTestFinished(async () => {
    await engine.clear();
    await engine.cli('rmi', TAG);
  });
  return TAG;
}
