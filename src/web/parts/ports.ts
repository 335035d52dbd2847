import type { Container } from '../api/replica.js';

/** Each mapping once, although engines give one for IPv4 and one for IPv6. */
export function portsOf({ ports }: Container): string {
  const texts = ports.map(({ hostPort, containerPort, protocol }) => {
    const inner = protocol === 'TCP' ? containerPort : `${containerPort}/${protocol.toLowerCase()}`;
    return hostPort === null ? inner : `${hostPort}→${inner}`;
  });
  return [...new Set(texts)].join(', ');
}

/** An engine also lists the ports that a container would publish if it ran. Undefined for one that runs. */
export function inactivePortsNote({ presence, state }: Container): string | undefined {
  if (presence !== 'PRESENT') return 'last seen';
  return state === 'RUNNING' ? undefined : 'not listening';
}
