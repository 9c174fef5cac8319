/** A matcher that is compiled when it is first used, which keeps it out of start-up. */
export function compiledAtFirstUse<Input, Output>(compile: () => (input: Input) => Output): (input: Input) => Output {
  let compiled: ((input: Input) => Output) | undefined;
  return (input) => {
    compiled ??= compile();
    return compiled(input);
  };
}

/** For a pure function that is asked the same several times in a row, as by one detector after another. */
export function rememberingLast<Output>(compute: (text: string) => Output): (text: string) => Output {
  let last: { readonly text: string; readonly output: Output } | undefined;
  return (text) => {
    if (last?.text !== text) last = { text, output: compute(text) };
    return last.output;
  };
}

interface Cache<Key, Value> {
  get(key: Key): Value | undefined;
  has(key: Key): boolean;
  set(key: Key, value: Value): unknown;
}

/** The value that a `Map` or a `WeakMap` has for a key. If it has none, one is made and put there. */
export function getOrMake<Key, Value>(cache: Cache<Key, Value>, key: Key, make: () => NoInfer<Value>): Value {
  const known = cache.get(key);
  if (known !== undefined || cache.has(key)) return known as Value;
  const made = make();
  cache.set(key, made);
  return made;
}
