import fc from "fast-check";

const { json } = fc.letrec((tie) => {
  const key = fc.constantFrom('"a"', '"b"', '"1"', '"__proto__"', '"],\\""');
  const member = fc.tuple(key, tie("json")).map((pair) => pair.join(" : "));
  return {
    json: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(
        "1",
        "1.0",
        "9007199254740993",
        "null",
        String.raw`"a\n\\\"\u00e9\ud83d\ude00 plain words\\u0041"`,
        '"[,"',
        '"\\\\"',
      ),
      fc.array(tie("json"), { maxLength: 5 }).map((items) => `[${items.join(", ")}]`),
      fc.array(member, { maxLength: 5 }).map((members) => `{${members}}`),
    ),
  };
});

const damage = fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom("", ",", "]", "}", "[", "{", ":", '"', "\\", "[1,2,3]"));

/** JSON that is awkward to cut. Half of it has one edit, which mostly breaks it. */
export const jsonTexts = fc.tuple(json, fc.option(damage, { freq: 2 })).map(([sound, edit]) => {
  const [place, removed, added] = edit ?? [0, 0, ""];
  const at = place % sound.length;
  return sound.slice(0, at) + added + sound.slice(at + removed);
});
