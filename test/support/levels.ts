// A test that is tagged with a level runs from that level up. PORTOLAN_TEST_LEVEL chooses one.
const LEVELS = ['quick', 'standard', 'full'];
const level = process.env.PORTOLAN_TEST_LEVEL || 'quick';
if (!LEVELS.includes(level)) throw new Error(`PORTOLAN_TEST_LEVEL must be one of ${LEVELS.join(', ')}.`);

export const TAGS = LEVELS.map((name, index) => ({ name, skip: index > LEVELS.indexOf(level) || undefined }));
