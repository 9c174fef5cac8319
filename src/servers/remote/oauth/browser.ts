import spawn from "cross-spawn";

// Windows has `start`, but that needs a shell, which would read the URL's `&` as the end of a command.
const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ["open"],
  win32: ["rundll32", "url.dll,FileProtocolHandler"],
};

/** Failure is silent: on a machine without a browser, the user opens the printed URL. */
export function openBrowser(url: URL): void {
  const { BROWSER } = process.env;
  const [program = "xdg-open", ...args] = BROWSER ? [BROWSER] : (OPENERS[process.platform] ?? []);
  spawn(program, [...args, url.href], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}
