import { ENTRY_CALLS } from './entries.js';
import { HOST_PATH_CALLS } from './host-paths.js';
import { REFRESH_ENTRY } from './refresh.js';
import { DETECT_REPLACED_SOURCE } from './views.js';

export const FILE_CALLS = [...ENTRY_CALLS, ...HOST_PATH_CALLS, REFRESH_ENTRY, DETECT_REPLACED_SOURCE];
