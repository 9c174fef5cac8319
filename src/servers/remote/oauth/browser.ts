import { existsSync } from "node:fs";
import spawn from "cross-spawn";
import { systemProgram } from "../../process-tree.js";

/** Failure is silent: on a machine without a browser, the user opens the printed URL. */
export function openBrowser(url: URL): void {
  const [program = "", ...args] = chosenBrowser() ?? systemOpener();
  spawn(program, [...args, url.href], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}

/** `BROWSER` is a path, which may hold spaces, or a command with arguments. Its `%s` stands for the URL. */
function chosenBrowser(): string[] | undefined {
  const browser = process.env.BROWSER?.trim();
  if (!browser) return undefined;
  return existsSync(browser) ? [browser] : browser.split(/\s+/).filter((word) => word !== "%s");
}

function systemOpener(): string[] {
  if (process.platform !== "win32") return [process.platform === "darwin" ? "open" : "xdg-open"];
  // `start` needs a shell, which would read the URL's `&` as the end of a command.
  return [systemProgram("rundll32.exe"), "url.dll,FileProtocolHandler"];
}
