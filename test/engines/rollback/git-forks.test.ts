// Forks of a directory with the strategy git_worktree, made and applied with the command line.
// oxlint-disable vitest/no-standalone-expect -- it does not know the `test` of `onLanes`
import { existsSync } from 'node:fs';
import { expect } from 'vitest';
import { DEBIAN } from '../../support/engines.js';
import { onLanes, type LaneContext } from '../../support/lanes.js';
import { FAST_STOP } from '../../support/restores.js';
import { describeTree } from '../../support/sandboxes.js';

const GIT = 'git -c user.name=Test -c user.email=test@example.org';

/** A repository with a commit, and a modified, a staged, an untracked and an ignored file. */
async function createRepository({ createDirectory, shOnHost, register }: LaneContext) {
  const project = createDirectory({ code: 'one\n', '.gitignore': 'ignored\n' });
  const sh = (script: string) => shOnHost(project, `export HOME=/nonexistent; ${script}`);
  sh(`git init -q -b main; git add .; ${GIT} commit -qm first; git gc -q
    echo two >> code; touch staged untracked ignored; git add staged`);
  await register(project, 'GIT_WORKTREE');
  return { project, sh };
}

onLanes((test) => {
  test(
    'a fork is on a branch of its own, and its commits reach the original as a new branch',
    { on: ['docker, as a user', 'podman', 'rootless podman'] },
    async (lane) => {
      const { engine, openSandbox, list } = lane;
      const { project, sh } = await createRepository(lane);
      await engine.run('dev', {
        ...FAST_STOP,
        Image: DEBIAN,
        WorkingDir: '/src',
        HostConfig: { Binds: [`${project}:/src`] },
      });
      const status = sh('git status --short --ignored');
      const { run } = lane.command;
      const { stdout } = await run('sandbox', 'fork', (await openSandbox(['dev'])).id, '--label', 'try');
      const [, id, container] =
        /^Opened the fork (\w+)\n {2}(dev-fork-\w+)\n {2}\/.*\/forks\//.exec(stdout) ?? [];
      const branch = container.replace('dev', 'portolan');
      expect((await run('sandbox', 'list')).stdout).toMatch(
        new RegExp(`${id} +open +[\\d-]{10} [\\d:]{8} +try +\\w{26} .*${container}`),
      );

      expect(await engine.sh(container, 'git branch --show-current')).toBe(branch);
      expect(await engine.sh(container, 'git status --short --ignored')).toBe(status);
      const commit = await engine.sh(
        container,
        `echo three >> code; ${GIT} commit -qam fix; git rev-parse HEAD`,
      );
      const refs = sh('git for-each-ref');
      expect((await run('sandbox', 'apply', id, '--dry-run')).stdout).toBe(
        `changed  ${project}: code\nAdds the branch ${branch}.\nRestarts dev.\n`,
      );
      expect((await run('sandbox', 'apply', id, '--yes')).stdout).toContain(`Its commits are on ${branch}.`);
      expect(
        sh(
          `git fsck --strict --no-dangling; git rev-parse ${branch}; git branch --show-current; tail -1 code`,
        ),
      ).toBe(`${commit}\nmain\nthree`);
      expect(sh(`git for-each-ref | grep -v ${branch}; find .git ! -user "$(id -u)"`)).toBe(refs);

      await engine.sh(container, `${GIT} commit -q --allow-empty -m more`);
      await run('sandbox', 'apply', id, '--yes');
      expect(sh(`git rev-parse ${branch} ${branch}-2^`)).toBe(`${commit}\n${commit}`);

      const [, childId, child] =
        /^Opened the fork (\w+)\n {2}(\S+)/.exec((await run('sandbox', 'fork', id)).stdout) ?? [];
      const nested = await engine.sh(child, `${GIT} commit -q --allow-empty -m nested; git rev-parse HEAD`);
      expect((await run('sandbox', 'apply', childId, '--yes')).stdout).toContain(`Applied to the fork ${id}`);
      await engine.sh(container, 'git pack-refs --all');
      await run('sandbox', 'apply', id, '--yes');
      expect(sh(`git fsck --strict --no-dangling; git rev-parse ${child.replace('dev', 'portolan')}`)).toBe(
        nested,
      );
      expect((await run('sandbox', 'discard', childId, id)).stdout).toBe(
        `Discarded ${childId}\nDiscarded ${id}\n`,
      );
      expect(await list('sandboxes', 'sandboxState')).toContainEqual({ sandboxState: 'DISCARDED' });
    },
  );

  test(
    "nothing of a fork's .git but checked commits reaches the original",
    { on: ['docker', 'podman, as a user'], standard: 'docker' },
    async (lane) => {
      const { take, fork, operate, mutationError, shOnHost } = lane;
      const { project, sh } = await createRepository(lane);
      await lane.run('dev', `--rm -v ${project}:/src`);
      const [{ id, directory }] = await fork(await take('dev'));
      const inFork = (script: string) => shOnHost(directory, `export HOME=/nonexistent; ${script}`);
      const [before, marker] = [describeTree(project), `${lane.createDirectory()}/ran`];

      const good = inFork(`${GIT} commit -qam fix; git rev-parse HEAD`);
      inFork(`tree=$(printf '100644 blob %s\\t.git\\n' "$(git rev-parse HEAD:code)" | git mktree)
        git update-ref HEAD "$(${GIT} commit-tree -p HEAD -m bad "$tree")"`);
      expect(await mutationError(`sandboxApply(id: "${id}")`)).toMatchObject({
        code: 'CONFLICT',
        message: expect.stringContaining('Git does not accept'),
      });
      expect(describeTree(project)).toBe(before);

      inFork(`git update-ref HEAD ${good}; git branch -f main ${good}; git tag v1
        printf '#!/bin/sh\\ntouch ${marker}\\n' > hook; chmod +x hook
        for name in reference-transaction post-checkout; do cp hook .git/hooks/$name; done
        git config core.fsmonitor "$PWD/hook"; git config uploadpack.packObjectsHook "$PWD/hook"
        mkdir -p sub/.GIT; echo x > sub/.GIT/config; echo x > sub/file`);
      const settings = 'cat .git/config; ls .git/hooks; git tag; git rev-parse main';
      const own = sh(settings);
      const { undo } = await operate(`sandboxApply(id: "${id}")`);
      expect([sh(settings), sh('ls -A sub'), existsSync(marker)]).toEqual([own, 'file', false]);
      expect(sh('git for-each-ref --format="%(objectname)" "refs/heads/portolan-*"')).toBe(good);
      await lane.restore(undo.id);
      expect(describeTree(project)).toBe(before);

      sh('rm -r .git; echo "gitdir: /elsewhere" > .git');
      expect((await mutationError(`snapshotFork(id: "${await take('dev')}")`)).message).toContain(
        'linked worktree',
      );
    },
  );
});
