import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const IGNORED = ["node_modules", "dist", ".next", "data/shop.db", "uploads/", ".env*"];
const COMMITTED = ["package.json", "package-lock.json", "src/app.ts", "web/page.tsx", "build/make.sh", "docs/intro.md"];
const UNCOMMITTED = [
  ...["src/app.ts", "src/new.ts", "web/page.tsx", "web/new.tsx", "node_modules/left-pad/index.js", "dist/app.js"],
  ...["dist/app.js.map", ".next/cache.json", "data/shop.db", "uploads/photo.png", ".env"],
];

/** A repository in which `src` and `web` hold uncommitted work, beside build output, a database and uploads. */
export function makeProjectInProgress(folder: string): void {
  makeCheckout(folder, COMMITTED, IGNORED);
  for (const name of UNCOMMITTED) write(join(folder, name), "new\n");
}

/** A repository in which everything is committed. */
export function makeCheckout(folder: string, names: readonly string[], ignored: readonly string[] = []): void {
  for (const name of names) write(join(folder, name), "committed\n");
  write(join(folder, ".gitignore"), `${ignored.join("\n")}\n`);
  const git = (...args: string[]): unknown => execFileSync("git", args, { cwd: folder, stdio: "ignore" });
  git("init", "--template=");
  git("add", ".");
  git(
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@example.com",
    "-c",
    "commit.gpgsign=false",
    "commit",
    "-m",
    "Start",
  );
}

export function write(file: string, content: string): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
}
