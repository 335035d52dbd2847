import { ENTRY_ERRANDS } from './entries.js';
import { HOST_PATH_ERRANDS } from './host-paths.js';
import { REFRESH_ENTRY } from './refresh.js';
import { NOTICE_REPLACEMENT } from './views.js';

export const FILE_ERRANDS = [...ENTRY_ERRANDS, ...HOST_PATH_ERRANDS, REFRESH_ENTRY, NOTICE_REPLACEMENT];
