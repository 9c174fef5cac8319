import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { answered, blockedCommand, blockedLeak, entry, runStart } from "../../audit/entries.js";
import { editLines, numbered, runOnLog, scratchLog, writeLog } from "../../audit/support.js";
import { writeSampleDay } from "./sample.js";

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)))
  .find(existsSync);

describe.skipIf(executablePath === undefined && process.env.REQUIRE_BROWSER !== "1")("the page in Chromium", () => {
  let browser: Awaited<ReturnType<typeof chromium.launch>>;
  beforeAll(async () => {
    if (executablePath === undefined) throw new Error("REQUIRE_BROWSER=1, but no chromium is on PATH");
    browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  });
  afterAll(() => browser?.close());

  async function open(log, ...flags) {
    const file = join(dirname(log), "report.html");
    expect(runOnLog(log, "report", "--html", file, ...flags).status).toBe(0);
    const page = await browser.newPage({ viewport: { width: 1280, height: 1100 } });
    onTestFinished(() => page.close());
    const url = pathToFileURL(file).href;
    const trouble = [];
    page.on("request", (request) => request.url() === url || trouble.push(request.url()));
    page.on("console", (message) => trouble.push(message.text()));
    page.on("pageerror", (error) => trouble.push(error.message));
    await page.goto(url);
    const shows = (selector) => expect.poll(() => page.innerText(selector));
    return { page, url, trouble, shows };
  }

  /** Every figure on the page, in the shape of `countsOf`. */
  const readCounts = (page) =>
    page.evaluate(() => {
      const number = (text) => Number(text.replaceAll(",", ""));
      const tile = (id) => number(document.querySelector(`#tile-${id} b`).textContent);
      const list = (id) => {
        const more = document.querySelector(`#${id} .more`);
        while (more && !more.hidden) more.click();
        const entries = [...document.querySelectorAll(`#${id} .entry`)];
        return Object.fromEntries(
          entries.map((row) => [row.firstChild.textContent, number(row.lastChild.textContent)]),
        );
      };
      const bars = [...document.querySelectorAll(".bar")].flatMap(({ title }) => title.split(": ")[1].split(", "));
      return {
        tiles: ["calls", "allowed", "warned", "blocked", "error"].map(tile),
        timeline: bars.reduce((sum, part) => sum + number(part.split(" ")[0]), 0),
        lists: ["writes", "reads", "hosts", "commands", "tables", "tools", "clients", "detections"].map(list),
      };
    });

  function countsOf({ calls, verdicts, files, hosts, commands, tables, tools, clients, detections }) {
    const named = (items, key = "calls") =>
      Object.fromEntries(items.filter((item) => item[key] > 0).map((item) => [item.name, item[key]]));
    const targets = [named(files, "writes"), named(files, "reads"), named(hosts), named(commands), named(tables)];
    return {
      tiles: [calls, verdicts.allowed, verdicts.warned, verdicts.blocked, verdicts.error],
      timeline: calls,
      lists: [...targets, tools, clients, detections],
    };
  }

  test("under each filter, its counts are those of --json on 10,000 calls", async () => {
    const log = await writeSampleDay(10_000);
    const { page, url, trouble } = await open(log);
    const session = await page.getAttribute("[name=session] option:nth-child(3)", "value");
    const seen = new Set();
    for (const filters of [
      {},
      { session },
      { client: "cursor" },
      { tool: "web__fetch" },
      { verdict: "warned,blocked" },
      { path: "src/**/c*.ts" },
      { host: "*.example.com" },
      { access: "write" },
      { access: "read", path: "/srv/shop/test", client: "claude-code" },
    ]) {
      const flags = Object.entries(filters).flatMap(([name, value]) => [`--${name}`, value]);
      const report = JSON.parse(runOnLog(log, "report", "--json", ...flags).stdout);
      await page.goto("about:blank");
      await page.goto(`${url}#${new URLSearchParams(filters)}`);
      expect(await readCounts(page), flags.join(" ")).toEqual(countsOf(report));
      seen.add(report.calls);
    }
    expect([seen.size, seen.has(10_000), seen.has(0)]).toEqual([9, true, false]);
    expect(trouble).toEqual([]);
  });

  test("filters live in the URL, and Back restores the controls and the list together", async () => {
    const { page, trouble, shows } = await open(await writeSampleDay());
    // UPDATE_SCREENSHOT=1 renews the picture in the docs.
    if (process.env.UPDATE_SCREENSHOT === "1") await page.screenshot({ path: "docs/report.png" });
    await page.selectOption("[name=verdict]", "blocked");
    await shows("#shown").toBe("3 of 1,284 calls");
    await page.keyboard.press("/");
    await page.keyboard.type("UPLOADS shell");
    await shows("#shown").toBe("1 of 1,284 calls");
    expect(new URL(page.url()).hash).toBe("#verdict=blocked&q=UPLOADS+shell");
    await page.goBack();
    await shows("#shown").toBe("3 of 1,284 calls");
    expect([await page.inputValue("[name=q]"), await page.inputValue("[name=verdict]")]).toEqual(["", "blocked"]);
    await page.goBack();
    await shows("#shown").toBe("1,284 calls");
    expect(await page.inputValue("[name=verdict]")).toBe("");
    await page.click("#calls .more");
    expect(await page.locator("#calls .call").count()).toBe(125);
    expect(trouble).toEqual([]);
  });

  test("leaks, blocks, files, hosts and bars lead to their calls", async () => {
    const { page, shows } = await open(await writeSampleDay());
    const follow = async (link, selector, expected) => {
      await page.locator(link).first().press("Enter");
      await shows(selector).toMatch(expected);
      expect(await page.evaluate(() => document.activeElement.id)).toBe("calls-title");
      await page.goBack();
      await shows("#shown").toBe("1,284 calls");
    };
    const count = async (link) => new RegExp(`^${await page.locator(`${link} .count`).first().innerText()} of`);
    await follow(".leak > :first-child a", "#calls dl", /Reads\s+\/srv\/shop\/\.env/);
    await follow(".leak > :last-child a", "#calls dl", /did not run[\s\S]*#deploys/);
    await follow(".block:has(.withheld) a", "#calls dl", /ran, result withheld[\s\S]*paste\.example\.net/);
    await follow("#writes a", "#shown", await count("#writes"));
    await follow("#hosts a", "#shown", /^1 of/);
    await follow(".bar", ".chips", /From 2026.*\s+Before 2026/);
  });

  test("an opened call is whole, and its exception is copied exactly", async () => {
    const paths = Array.from({ length: 200 }, (_, n) => `/srv/${"deep/".repeat(20)}file-${n}.txt`);
    const { page, shows } = await open(
      await writeLog([entry({ targets: { paths } }), blockedCommand("rm -rf 'a  b'")]),
    );
    await page.focus(".exception code");
    expect(await page.evaluate(() => String(getSelection()))).toContain(`when: "rm -rf 'a  b'"`);
    await page.fill("[name=q]", "file-137.txt");
    await page.press("#calls summary", "Enter");
    await shows("#calls dl").toContain(["Paths", ...paths].join("\n"));
    expect(await page.innerText("#calls summary")).toContain("sent, no result recorded");
    await page.selectOption("[name=access]", "write");
    await shows("#status").toContain("Reads and writes were not logged for 1 older call");
  });

  test("shows events, hidden tools and every host, the rarest first", async () => {
    const visit = (host) => entry({ targets: { hosts: [host] } });
    const hosts = Array.from({ length: 120 }, (_, n) => visit(`h${n}.example.com`));
    const detections = [{ type: "tool_poisoning", rule: "secrecy", action: "block" }];
    const { page } = await open(
      await writeLog([
        { ...runStart(), event: "config_applied", verdict: "warned", details: { loosened: ["mode is audit-only"] } },
        entry({ phase: "notice", verdict: "blocked", detections }),
        ...hosts,
        ...hosts,
        visit("rare.example.net"),
      ]),
    );
    expect(await page.innerText("#events")).toContain("Loosened: mode is audit-only");
    expect(await page.innerText("#tile-blocked")).toContain("+ 1 block outside calls");
    expect(await page.innerText("#blocks")).toContain("tool hidden");
    expect(await page.innerText("#hosts")).toMatch(/121, rarest first\s+rare\.example\.net/);
  });

  test("says so if the log is empty, damaged or deleted, or was filtered", async () => {
    expect(await (await open(scratchLog())).page.innerText("#calls")).toContain("No calls yet");

    const damaged = await writeLog(numbered(9));
    editLines(damaged, (lines) => lines.toSpliced(5, 1));
    const { page } = await open(damaged, "--tool", "fs__*");
    expect(await page.innerText(".chain.blocked")).toMatch(/Chain BROKEN[\s\S]*Record 6 is missing/);
    expect(await page.innerText("#status")).toMatch(/only what passed --tool fs__\*[\s\S]*calls may be missing/);

    const deleted = await writeLog([{ ...runStart(), event: "records_missing", verdict: "warned" }]);
    expect(await (await open(deleted)).page.innerText(".chain.blocked")).toMatch(/^Log deleted or cut/);
  });

  test("past its size it keeps blocks and writes, and says what it left out", async () => {
    const write = entry({ targets: { paths: ["/old.txt"], writes: ["/old.txt"] } });
    const log = await writeLog([blockedCommand("rm -rf old"), write, entry()]);
    editLines(log, (lines) => [...lines, ...Array(151_000).fill(lines[2])]);
    const { page, shows } = await open(log);
    const [held, all, , leftOut] = (await page.innerText("#status")).match(/[\d,]+(?= calls)|too many/g);
    expect([all, Number(held.replace(",", "")) + Number(leftOut.replace(",", ""))]).toEqual(["151,003", 151_003]);
    await page.fill("[name=q]", "old");
    await shows("#shown").toMatch(/^2 of/);
  });

  test("has a light and a dark look, and fits a phone", async () => {
    const long = "x".repeat(400);
    const { page } = await open(await writeLog([blockedCommand(`rm -rf ${long}`), entry({ tool: long })]));
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await page.emulateMedia({ colorScheme: "dark" });
    expect(await background()).not.toBe(light);
    await page.click("#calls summary");
    for (const width of [820, 390]) {
      await page.setViewportSize({ width, height: 700 });
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    }
  });

  test("logged markup stays text, and so does the URL's", async () => {
    const text = '</script><!--"><img src=x onerror=console.log(1)><script>console.log(2)</script>\u202e';
    const targets = { paths: [text], writes: [text], hosts: [text], commands: [text], tables: [text] };
    const detections = [{ type: text, rule: text, action: "block", why: text, when: text, matched_source: text }];
    const log = await writeLog([
      ...answered({ tool: text, call_id: text, session_id: text, client: text, args_summary: text, targets }),
      blockedLeak(text, text, { tool: text, detections }),
      entry({ phase: "notice", tool: text, detections, verdict: "blocked" }),
      { ...runStart(), event: text, args_summary: text, details: { loosened: [text], hosts: { [text]: text } } },
    ]);
    const { page, url, trouble, shows } = await open(log);
    for (const summary of await page.locator("summary").all()) await summary.click();
    expect(await page.locator("#calls .call").count()).toBe(2);
    expect(await page.locator("img").count()).toBe(0);
    expect(await page.locator("script").count()).toBe(1);
    expect(await page.innerText("body")).toContain("<img src=x");
    expect(await page.textContent("body")).not.toContain("\u202e");
    await page.goto(`${url}#${new URLSearchParams({ verdict: text })}`);
    await shows("#status").toMatch(/makes no sense.*<img src=x/);
    expect(trouble).toEqual([]);
  });
});
