// Preloaded into a built server. At SIGUSR2 it prints the URL of each script that the process has loaded.
import { Session } from 'node:inspector';

process.on('SIGUSR2', () => {
  const [session, urls] = [new Session(), []];
  session.connect();
  session.on('Debugger.scriptParsed', ({ params }) => urls.push(params.url));
  session.post('Debugger.enable');
  session.disconnect();
  console.log(`Modules: ${JSON.stringify(urls)}.`);
});
