import { KeyRound } from 'lucide-react';
import { useState, type ReactNode, type SubmitEvent } from 'react';
import { savedToken, saveToken } from '../api/token.js';
import { EmptyState, Note } from '../parts/notes.js';

export function SignIn(): ReactNode {
  const [token, setToken] = useState('');
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    saveToken(token);
    location.reload();
  };
  return (
    <EmptyState icon={KeyRound} title="Sign in to Portolan">
      <p>
        Open the link that the server printed, or paste what <code>portolan token</code> prints.
      </p>
      {savedToken() && (
        <Note tone="bad">
          The server did not accept that token. Run <code>portolan token</code> where the server runs: as its
          user, in its container, or with its <code>--data-dir</code>.
        </Note>
      )}
      <form className="bar" onSubmit={submit}>
        <input
          type="password"
          aria-label="Token"
          placeholder="Token"
          autoComplete="off"
          required
          value={token}
          onChange={({ target }) => setToken(target.value)}
        />
        <button className="primary">Sign in</button>
      </form>
    </EmptyState>
  );
}
