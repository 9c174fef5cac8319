/** Sets a key and makes it the map's newest. */
export function touch<Key, Value>(map: Map<Key, Value>, key: Key, value: Value): void {
  map.delete(key);
  map.set(key, value);
}

/** Removes the oldest entries for as long as `isOver` holds, and returns how many went. */
export function dropOldest<Key, Value>(
  map: Map<Key, Value>,
  isOver: () => boolean,
  onDrop?: (value: Value) => void,
): number {
  const before = map.size;
  if (!isOver()) return 0;
  for (const [key, value] of map) {
    map.delete(key);
    onDrop?.(value);
    if (!isOver()) break;
  }
  return before - map.size;
}

/** A copy that shares no memory with the text it was cut from. In V8 a slice keeps its whole parent alive. */
export function detach(text: string): string {
  return structuredClone(text);
}
