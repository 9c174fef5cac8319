/** The value that `cache` has for a key, which is made if it has none. */
export function remembered<Value>(cache: Map<string, Value>, key: string, make: () => Value): Value {
  if (!cache.has(key)) cache.set(key, make());
  return cache.get(key) as Value;
}
