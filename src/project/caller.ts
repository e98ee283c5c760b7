import type { Locations } from '../system/locations.js';

/** Who asks for the work: a command, or a test. */
export interface Caller {
  where: Locations;
  cwd: string;
  /** Where the package keeps the bundles that `install` copies. */
  shippedFolder: string;
  /** Told how far the reading of sessions has come. The last call has `done` equal to `total`. */
  onProgress?(done: number, total: number): void;
  /** Has history filled in the background once the command has printed, and then these projects judged. */
  leaveForLater?(...projects: string[]): void;
}
