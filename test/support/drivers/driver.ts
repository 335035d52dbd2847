/** An engine-independent container spec. */
export interface Spec {
  env?: Record<string, string>;
  /** Ignored by an engine that has no labels. */
  labels?: Record<string, string>;
  binds?: { source: string; target: string; isReadOnly?: boolean }[];
}

/** Controls one of the lab's engines through its own client. Methods that the engine does not support are absent. */
export interface Driver {
  /** As `--runtime` takes it. */
  readonly runtime: string;
  readonly engineType: string;
  readonly hasLabels: boolean;
  /** The value that the API reports for its containers. */
  readonly canCheckpoint: boolean;
  /** True where the server runs as the lab's ordinary user, and not as root. */
  readonly asUser?: boolean;
  /** Its name in the lab. */
  readonly daemon?: string;
  /** Starts a busybox that sleeps. */
  run(name: string, spec?: Spec): Promise<unknown>;
  stop(name: string): Promise<unknown>;
  remove(name: string): Promise<unknown>;
  sh(name: string, script: string): Promise<string>;
  start?(name: string): Promise<unknown>;
  pause?(name: string): Promise<unknown>;
  resume?(name: string): Promise<unknown>;
  /** Gives the engine the image for helper containers. */
  importHelper?(): Promise<unknown>;
  /** The names of the containers that the engine lists. */
  names(): Promise<string[]>;
  /** The engine snapshots that Portolan has created. */
  listEngineSnapshots(): Promise<string[]>;
  /** Starts the engine, and removes all that a test has made. */
  clear(): Promise<unknown>;
}

export const PATH = '/usr/local/bin:/usr/bin:/bin';

export const assignments = (values: Record<string, string> = {}, prefix = '') =>
  Object.entries(values).map(([name, value]) => `${prefix}${name}=${value}`);

export const linesOf = (text: string) => text.split('\n').filter(Boolean).toSorted();
