import { findCopyFolder } from '../cut/judge/copies.js';
import { findOwnerFolder } from '../memory/tree.js';
import { isInside, relativeTo } from '../system/paths.js';

const MAY_HOLD_COPIES = /(?:^|[/_.-])(?:template|boilerplate|skeleton|starter|example|sample|demo)s?(?:\/|$)/i;

/** Whether a memory file may have been written for another project: a template, an example, a fixture or vendored code. */
export const isShipped = (path: string, project: string): boolean =>
  isInside(path, project) &&
  (findCopyFolder(relativeTo(path, project)) !== undefined ||
    (isInside(findOwnerFolder(path), project) && MAY_HOLD_COPIES.test(relativeTo(findOwnerFolder(path), project))));
