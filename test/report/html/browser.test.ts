import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { answered, blockedCommand, blockedLeak, entry } from "../../audit/entries.js";
import { editLines, numbered, runOnLog, writeLog } from "../../audit/support.js";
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

  async function open(log) {
    const file = join(dirname(log), "report.html");
    expect(runOnLog(log, "report", "--html", file).status).toBe(0);
    const page = await browser.newPage({ viewport: { width: 1180, height: 932 }, deviceScaleFactor: 1.5 });
    const trouble = [];
    page.on("request", (request) => request.url() === pathToFileURL(file).href || trouble.push(request.url()));
    page.on("console", (message) => trouble.push(message.text()));
    page.on("pageerror", (error) => trouble.push(error.message));
    await page.goto(pathToFileURL(file).href);
    return { page, trouble };
  }

  test("shows a day's work, filters its calls, and loads nothing", async () => {
    const { page, trouble } = await open(await writeSampleDay());
    // UPDATE_SCREENSHOT=1 renews the picture in the docs.
    if (process.env.UPDATE_SCREENSHOT === "1") await page.screenshot({ path: "docs/report.png" });

    expect(await page.innerText(".chain")).toContain("Chain intact");
    expect(await page.innerText(".figures")).toMatch(/calls\s+1,284[\s\S]*blocked\s+2/i);
    expect(await page.locator(".timeline rect.blocked").count()).toBe(2);
    expect(await page.innerText(".leak")).toMatch(/\.env[\s\S]*fs__read_text_file[\s\S]*stopped[\s\S]*slack__post/i);

    const rows = page.locator(".call");
    expect(await rows.count()).toBe(50);
    await page.click("#more");
    expect(await rows.count()).toBe(100);
    await page.click("label:has([value=blocked])");
    expect(await rows.count()).toBe(2);
    await page.fill("[type=search]", "UPLOADS shell");
    await rows.click();
    expect(await rows.innerText()).toContain('when: "rm -rf /srv/shop/uploads", action: allow }');
    expect(trouble).toEqual([]);
  });

  test("has a light and a dark look, and fits a phone", async () => {
    const { page } = await open(await writeLog([blockedCommand(`rm -rf ${"x".repeat(400)}`), ...numbered(3)]));
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await page.emulateMedia({ colorScheme: "dark" });
    expect(await background()).not.toBe(light);
    await page.setViewportSize({ width: 380, height: 700 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(380);
  });

  test("logged markup stays text", async () => {
    const text = '</script><!--"><img src=x onerror=console.log(1)><script>console.log(2)</script>\u202e';
    const targets = { paths: [text], hosts: [text], commands: [text], tables: [text] };
    const detections = [{ type: text, rule: text, action: "block", why: text, when: text, matched_source: text }];
    const log = await writeLog([
      ...answered({ tool: text, call_id: text, session_id: text, args_summary: text, targets }),
      blockedLeak(text, text, { tool: text, detections }),
      entry({ phase: "notice", tool: text, detections, verdict: "blocked" }),
    ]);
    const { page, trouble } = await open(log);
    expect(await page.locator("img").count()).toBe(0);
    expect(await page.locator("script").count()).toBe(2);
    expect(await page.locator(".call").count()).toBe(2);
    expect(await page.innerText("body")).toContain("<img src=x");
    expect(await page.textContent("body")).not.toContain("\u202e");
    expect(trouble).toEqual([]);
  });

  test("a large log keeps its rare calls in reach, and a broken chain leads the page", async () => {
    const log = await writeLog([blockedCommand("rm -rf old", { call_id: "first" }), ...numbered(3000)]);
    editLines(log, (lines) => lines.toSpliced(5, 1));
    const { page } = await open(log);
    expect(await page.innerText("header")).toMatch(/Chain BROKEN[\s\S]*Record 6 is missing/);
    expect(await page.innerText("#shown")).toBe("50 of 1,501");
    await page.fill("[type=search]", "rm -rf");
    expect(await page.innerText("#shown")).toBe("1 of 1");
  });
});
