import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { temporaryDirectory } from '../temporary.js';
import { SimulatedEngine } from './engine.js';
import type { ApiVersion } from './replies.js';

/** A simulated engine that ends with the test. */
export function simulate(version?: ApiVersion, socketPath = join(temporaryDirectory(), 'engine.sock')) {
  const engine = new SimulatedEngine(socketPath, version);
  onTestFinished(() => engine.stop());
  return engine.start();
}

/** Makes the engine identify itself as Podman. */
export function identifyAsPodman(engine: SimulatedEngine, version = '5.2.0') {
  engine.identity.version = { Version: `${version}-simulated`, Components: [{ Name: 'Podman Engine' }] };
  return engine;
}
