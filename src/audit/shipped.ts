import { findCopyFolder } from '../cut/judge/copies.js';
import { findOwnerFolder } from '../memory/tree.js';
import { isInside, relativeTo } from '../system/paths.js';

const MAY_HOLD_COPIES =
  /(?:^|[/_.-])(?:template|boilerplate|skeleton|starter|example|sample|demo|snapshot)s?_*(?:\/|$)|(?:^|\/)_*(?:tests?|spec|e2e)(?:[_-]\w+|_*\/[^/]+\/.|_*\/\.?(?:out|tmp|temp|results?|expected))/i;

/** Whether a memory file may have been written for another project: a template, an example, test output or vendored code. */
export const isShipped = (path: string, project: string): boolean =>
  isInside(path, project) &&
  (findCopyFolder(relativeTo(path, project)) !== undefined ||
    (isInside(findOwnerFolder(path), project) && MAY_HOLD_COPIES.test(relativeTo(findOwnerFolder(path), project))));
