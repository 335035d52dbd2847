import { useState, type ReactNode, type SubmitEvent } from 'react';
import { split } from 'shlex';
import { execute } from '../api/client.js';
import { ExecDocument, type ExecMutation } from '../api/generated.js';
import { useIsLive } from '../api/session.js';
import { AnsiText } from '../parts/ansi-text.js';
import { Check } from '../parts/check.js';
import { Failure, Note, Waiting } from '../parts/notes.js';
import { Badge } from '../parts/status.js';
import { useControl } from './use-control.js';

const DEFAULT_TIMEOUT_SECONDS = 30;

export function ExecForm({ id, isRunning }: { id: string; isRunning: boolean }): ReactNode {
  const isLive = useIsLive();
  const [usesShell, setUsesShell] = useState(true);
  const { mutate, data, error, isPending } = useControl(async (form: FormData) => {
    const field = (name: string): string => (form.get(name) as string).trim();
    const input = {
      container: id,
      command: usesShell ? ['sh', '-c', field('command')] : split(field('command')),
      user: field('user') || null,
      workingDir: field('directory') || null,
      timeoutSeconds: Number(field('timeout') || DEFAULT_TIMEOUT_SECONDS),
    };
    return (await execute(ExecDocument, { input })).containerExec;
  });
  const submit = (event: SubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    mutate(new FormData(event.currentTarget));
  };
  const plain = { spellCheck: false, autoCapitalize: 'none', autoComplete: 'off' };
  return (
    <>
      <form className="exec stack" onSubmit={submit}>
        <div className="bar">
          <input name="command" aria-label="Command line" placeholder="ls -l /tmp" required {...plain} />
          <button disabled={isPending || !isLive || !isRunning}>Run</button>
        </div>
        <div className="bar options">
          <input name="user" aria-label="User" placeholder="User" {...plain} />
          <input name="directory" aria-label="Directory" placeholder="Directory" {...plain} />
          <input
            name="timeout"
            type="number"
            min={1}
            aria-label="Timeout in seconds"
            title="Timeout in seconds"
            placeholder={`${DEFAULT_TIMEOUT_SECONDS} s`}
          />
        </div>
        <Check checked={usesShell} onChange={setUsesShell}>
          Run it with <code>sh -c</code>
        </Check>
      </form>
      {!isRunning && <p className="muted">The container has to be running.</p>}
      {isPending && <Waiting>Running…</Waiting>}
      <Failure error={error} />
      {data && <Outcome {...data} />}
    </>
  );
}

function Outcome({
  exitCode,
  stdout,
  stderr,
  timedOut,
  stillRuns,
  truncated,
}: ExecMutation['containerExec']): ReactNode {
  return (
    <>
      <output className="bar">
        <Badge
          tone={exitCode === 0 ? 'good' : 'bad'}
          word={timedOut ? 'timed out' : `exit code ${exitCode}`}
        />
        {truncated && <span className="tag">the output is cut short</span>}
      </output>
      {stillRuns && <Note tone="warning">It could not be killed, and still runs in the container.</Note>}
      {Object.entries({ stdout, stderr }).map(
        ([stream, text]) =>
          text && (
            <pre key={stream} className={`output ${stream}`} title={stream}>
              <AnsiText>{text}</AnsiText>
            </pre>
          ),
      )}
    </>
  );
}
