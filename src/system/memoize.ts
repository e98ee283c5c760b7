/** Computes each answer once. A function without arguments is computed on first use. */
export function memoize<Key = void, Value = unknown>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    const value = known.get(key);
    if (value !== undefined || known.has(key)) return value as Value;
    return known.set(key, compute(key)).get(key) as Value;
  };
}

/** For keys without end. Past `limit` entries, the map starts again empty. */
export function findOrCompute<Key, Value>(
  known: Map<Key, Value>,
  limit: number,
  key: Key,
  compute: () => Value,
): Value {
  const kept = known.get(key);
  if (kept !== undefined) return kept;
  const value = compute();
  if (known.size >= limit) known.clear();
  known.set(key, value);
  return value;
}
