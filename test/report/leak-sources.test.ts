import { expect, test } from "vitest";
import { Latest } from "../../src/report/latest.js";
import { LeakSources } from "../../src/report/leak-sources.js";

test("a source is found 50,000 calls back, and is kept however many calls follow", () => {
  const leaks = new Latest(10);
  const sources = new LeakSources(leaks);
  const add = (from, to) => {
    for (let n = from; n < to; n++) sources.add({ call_id: `${n}`, tool: `fs__é${n}`, ts: `time ${n}` });
  };
  add(0, 170_000);
  for (const id of ["7", "120000"]) leaks.add({ detection: { source_call_id: id } });
  add(170_000, 400_000);
  expect([...sources.search()]).toEqual([["120000", { tool: "fs__é120000", ts: "time 120000" }]]);
});
