import { z } from 'zod';
import type { PortFacts } from '../../model/facts.js';
import { normalizePorts } from '../readings.js';
import { entriesOf, listOf, optionalText } from '../reply-schemas.js';

const ALL_IPV4 = '0.0.0.0';
const ALL_IPV6 = '::';

/** A port that is only exposed has null for its bindings, and so gives no mapping. */
export const PortMap = entriesOf(listOf(z.object({ HostIp: optionalText, HostPort: optionalText })));

const Protocol = z.enum(['tcp', 'udp', 'sctp']).catch('tcp');

/** One `-p` gives one port on every engine. Docker lists it once for IPv4 and once for IPv6. */
export function readPorts(map: z.infer<typeof PortMap>): PortFacts[] {
  const ports = map.flatMap(([port, bindings]) => {
    const [containerPort, protocol] = port.split('/');
    const mappings = bindings.map(({ HostIp, HostPort }) => ({
      containerPort: Number(containerPort),
      // Empty, zero or a range: the engine chooses at the start.
      hostPort: Number(HostPort) || null,
      hostIp: HostIp ?? ALL_IPV4,
      protocol: Protocol.parse(protocol),
    }));
    const onIpv4 = new Set(
      mappings.filter(({ hostIp }) => hostIp === ALL_IPV4).map(({ hostPort }) => hostPort),
    );
    return mappings.filter(({ hostIp, hostPort }) => !(hostIp === ALL_IPV6 && onIpv4.has(hostPort)));
  });
  return normalizePorts(ports);
}
