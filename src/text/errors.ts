/** A failure that the user can mend. The message names the cause and the fix. */
export class MemtollError extends Error {
  override name = 'MemtollError';
}

export const errorCode = (error: unknown): string | undefined => (error as { code?: string } | null)?.code;
export const errorText = (error: unknown): string => (error instanceof Error ? error.message : String(error));
