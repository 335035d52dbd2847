import { QueryClientProvider } from '@tanstack/react-query';
import { NuqsAdapter } from 'nuqs/adapters/react';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { queries } from './api/hooks.js';
import { startSession, useSession } from './api/session.js';
import { manageToken } from './api/token.js';
import './base.css';
import { App } from './shell/app.js';

manageToken(() => {
  const { role, status } = useSession.getState();
  return role !== undefined && status !== 'refused';
});
startSession();

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <NuqsAdapter>
      <QueryClientProvider client={queries}>
        <App />
      </QueryClientProvider>
    </NuqsAdapter>
  </StrictMode>,
);
