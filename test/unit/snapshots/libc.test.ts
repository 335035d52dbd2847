// V8 can overwrite errno before koffi reads it. That is too rare to wait for, so these tests put the value there.
import { constants } from 'node:os';
import koffi from 'koffi';
import { expect, onTestFinished, test, vi } from 'vitest';
import {
  IS_LINUX,
  openAt,
  renameWithoutReplacing,
  syncFileSystem,
} from '../../../src/snapshots/worker/libc.js';
import { temporaryTree } from '../../support/temporary.js';

function spyOnErrno() {
  const errno = vi.spyOn(koffi, 'errno');
  onTestFinished(() => errno.mockRestore());
  return errno;
}

test.each(['EAGAIN', 'ETIMEDOUT', 'EINTR'])('a call finds its own error where V8 has left %s', (code) => {
  const root = temporaryTree({ source: '', taken: '' });
  spyOnErrno().mockReturnValueOnce(constants.errno[code]);
  expect(renameWithoutReplacing(`${root}/source`, `${root}/taken`)).toBe(false);
});

test('a call that keeps failing that way throws', () => {
  spyOnErrno().mockReturnValue(constants.errno.EAGAIN);
  expect(() => openAt(-1, 'name', 0)).toThrow("EAGAIN: openat 'name'");
});

test.runIf(IS_LINUX)('a sync that failed is not repeated, since it could then succeed', () => {
  const errno = spyOnErrno().mockReturnValueOnce(constants.errno.EAGAIN);
  expect(() => syncFileSystem(-1)).toThrow('EAGAIN');
  expect(errno).toHaveBeenCalledOnce();
});
