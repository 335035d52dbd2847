import type { Container } from '../model/resource.js';
import type { ControlAction, Role } from '../model/vocabulary.js';
import type { Services } from '../registry/services.js';

/** Call it before the engine is asked, so that nothing is done without a record. */
export async function recordRequest(
  { changelog }: Services,
  container: Container,
  action: ControlAction,
  role: Role,
): Promise<void> {
  const { id: resourceId, runtimeId, facts } = container;
  await changelog.write((draft) => {
    draft.events.push({
      at: draft.now,
      action,
      role,
      runtimeId: runtimeId ?? '',
      resourceId,
      containerName: facts.containerName,
    });
  });
}
