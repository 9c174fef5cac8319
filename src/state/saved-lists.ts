/** A part of a session's state, seen as a list of distinct JSON values that hold no secret. */
export interface SavedList {
  read(): readonly unknown[];
  write(items: unknown[]): void;
}

/** By a name that the session's file uses. */
export type SavedLists = Readonly<Record<string, SavedList>>;

/** For an object whose every member is a list. */
export function listsIn<Name extends string>(holder: Record<Name, unknown[]>): SavedLists {
  const lists = (Object.keys(holder) as Name[]).map((name): [string, SavedList] => [
    name,
    { read: () => holder[name], write: (items) => Object.assign(holder, { [name]: items }) },
  ]);
  return Object.fromEntries(lists);
}

export function listOfSet<Item>(set: Set<Item>): SavedList {
  return {
    read: () => [...set],
    write(items) {
      set.clear();
      for (const item of items) set.add(item as Item);
    },
  };
}

export function listOfMap<Key, Value>(map: Map<Key, Value>): SavedList {
  return {
    read: () => [...map],
    write(items) {
      map.clear();
      for (const [key, value] of items as [Key, Value][]) map.set(key, value);
    },
  };
}
