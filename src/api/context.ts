import type { Quotas } from '../agents/quotas.js';
import type { SandboxScope } from '../agents/scope.js';
import type { Moment, MomentSource } from '../changelog/moments.js';
import type { DiskMeter } from '../containers/disk-meter.js';
import type { CommandRunner } from '../containers/exec.js';
import type { LogStreams } from '../containers/logs/log-streams.js';
import type { UsageSampler } from '../containers/usage.js';
import type { Finder } from '../executables/finder.js';
import type { Graph } from '../graph/graph.js';
import { PortolanError } from '../model/errors.js';
import type { Role } from '../model/vocabulary.js';
import type { Services } from '../registry/services.js';
import type { Catalog } from '../snapshots/catalog.js';
import type { Sandboxes } from '../snapshots/sandboxes.js';
import type { ObjectBudget } from './object-budget.js';

export interface PageLimits {
  readonly pageSize: number;
  readonly maxPageSize: number;
}

/** The part of the context that all requests share. */
export interface ApiServices extends Services {
  readonly graph: Graph;
  readonly finder: Finder;
  readonly quotas: Quotas;
  readonly commands: CommandRunner;
  readonly logStreams: LogStreams;
  readonly usage: UsageSampler;
  readonly disk: DiskMeter;
  /** Whether the read role may read logs. */
  readonly sharesLogs: boolean;
  readonly sandboxes: Sandboxes;
  /** The records of all servers. */
  readonly catalog: Catalog;
  readonly limits: PageLimits;
}

export interface Context extends ApiServices {
  readonly role: Role;
  /** Set for a sandbox token. `graph` and `catalog` are then its own. */
  readonly scope?: SandboxScope;
  readonly budget: ObjectBudget;
  /** Set where `graph` is that of an earlier moment. */
  readonly past?: { readonly moment: Moment; readonly source: MomentSource };
}

export function requireAdmin({ role }: Context, what: string): void {
  if (role !== 'admin')
    throw new PortolanError(
      'FORBIDDEN',
      `${what} needs the admin token. \`portolan token\` prints it, and the commands use it unless PORTOLAN_TOKEN is set.`,
    );
}

/** For what a sandbox token may do too, within its scope. */
export function refuseReadRole(context: Context, what: string): void {
  if (context.role !== 'sandbox') requireAdmin(context, what);
}

/** For a link that the graph's rules guarantee. It is missing only if the resource was removed while a resolver awaited. */
export function requirePresent<T>(resource: T | undefined): T {
  if (resource === undefined)
    throw new PortolanError('NOT_FOUND', 'The resource was removed during this query. Ask again.');
  return resource;
}
