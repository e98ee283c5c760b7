// V8's defaults suit a long-lived server. These are set only once a long read has begun, and change no result.

function setFlags(...flags: string[]): void {
  // Loaded on demand, because it would slow every short run.
  for (const flag of flags) process.getBuiltinModule?.('node:v8').setFlagsFromString(flag);
}

/** Node 20 has no quick optimising compiler, and spends a third of a long read on compiling. */
export function spareCompiling(): void {
  if (process.version.startsWith('v20.')) setFlags('--max-inlined-bytecode-size-cumulative=100');
}

/** Keeps the young heap and the compiler's working memory small. */
export function spareMemory(): void {
  if (process.version.startsWith('v20.')) setFlags('--semi-space-growth-factor=1', '--no-turbo-inlining');
}
