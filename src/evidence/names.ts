import { isWithin, join } from "../classify/paths/spelling.js";
import { listOf, setOf } from "../classify/words.js";

/**
 * How far a folder's name shows that a tool made it.
 * - `always`: no person names a folder so.
 * - `usually`: an everyday word. The folder must stand at the top of a project, or git must ignore it.
 * - `if ignored`: as often the user's own, so git must ignore it.
 */
export type OutputName = "always" | "usually" | "if ignored";

const ALWAYS = setOf(`node_modules bower_components __pycache__ __pypackages__ .venv .tox .nox .eggs .pytest_cache
  .mypy_cache .ruff_cache .hypothesis htmlcov .next .nuxt .output .svelte-kit .astro .angular .docusaurus .turbo .vite
  .parcel-cache .sass-cache .nyc_output .cache .expo .gradle .build .dart_tool .stack-work dist-newstyle .zig-cache
  zig-cache zig-out _build _site CMakeFiles DerivedData storybook-static playwright-report cdk.out .terraform
  .serverless .nx .swc .react-router .kotlin .cxx elm-stuff .elixir_ls .bloop .metals`);
const ALWAYS_PATTERN = /\.egg-info$|^cmake-build-/;
const USUALLY = setOf("dist build target coverage venv");
const IF_IGNORED = setOf("out bin obj vendor deps Pods test-results cache");
/** In `~/.cache` or `~/Library/Caches`. Not all that is kept there can be fetched again. */
const CACHING_TOOLS =
  listOf(`pip uv yarn Yarn pnpm node-gyp go-build composer pre-commit ms-playwright puppeteer Cypress
  CocoaPods Homebrew`);
const HOME_CACHES = [
  ...listOf(".npm/_cacache .npm/_npx .gradle/caches .cargo/registry Library/Developer/Xcode/DerivedData"),
  ...CACHING_TOOLS.flatMap((tool) => [`.cache/${tool}`, `Library/Caches/${tool}`]),
];

const MANIFEST =
  /^(?:\.git|package\.json|deno\.jsonc?|pyproject\.toml|setup\.(?:py|cfg)|requirements\.txt|Cargo\.toml|go\.mod|pom\.xml|build\.(?:gradle(?:\.kts)?|sbt|zig)|CMakeLists\.txt|meson\.build|Makefile|Gemfile|composer\.json|mix\.exs|pubspec\.yaml|Package\.swift|.*\.(?:csproj|sln|cabal))$/;
const GENERATED =
  /\.(?:py[co]|o|class|tsbuildinfo|gc(?:da|no))$|^(?:\.DS_Store|Thumbs\.db|\.coverage|\.eslintcache|package-lock\.json|pnpm-lock\.yaml|bun\.lockb)$|\.lock$/;
const LEFTOVER = /\.(?:log|tmp|temp|orig|rej|bak|sw[op]|pid|map|aux)$|~$/;
const DATABASE = /\.(?:db|db3|sqlite3?|duckdb|mdb|accdb|rdb|aof|mdf|ibd|realm|kdbx|tfstate)(?:-wal)?$/i;
const PRIVATE_KEY = /\.(?:key|p12|pfx|jks|keystore)$|(?:^|\/)id_(?:rsa|ecdsa|ed25519)$/;
/** Inside build output, only these are taken for secrets: a compiled `secrets.js.map` is none. */
const SETTINGS = /^\.?[\w-]*$|^\.env\b|\.(?:env|json|ya?ml|toml|ini|txt|pem|properties)$/;
const INSTALLED = /\/(?:node_modules\/[^/]+|site-packages|vendor\/[^/]+|\.fingerprint)\//;

export function outputName(name: string): OutputName | undefined {
  if (ALWAYS.has(name) || ALWAYS_PATTERN.test(name)) return "always";
  return USUALLY.has(name) ? "usually" : IF_IGNORED.has(name) ? "if ignored" : undefined;
}

/** True for a path in a folder where a tool keeps only what it can fetch or build again. */
export function isInHomeCache(path: string, home: string): boolean {
  return HOME_CACHES.some((cache) => isWithin(path, join(home, cache)));
}

/** True for an entry that marks the top of a project. */
export function isManifest(name: string): boolean {
  return MANIFEST.test(name);
}

/** True for a file that a tool makes again. */
export function isGenerated(name: string): boolean {
  return GENERATED.test(name);
}

/** True for a file that is not worth a question, though nothing makes it again. */
export function isLeftover(name: string): boolean {
  return LEFTOVER.test(name);
}

export function isDatabase(path: string): boolean {
  return DATABASE.test(path);
}

export function isPrivateKey(path: string): boolean {
  return PRIVATE_KEY.test(path);
}

/** True for a database that an application, and no build tool, may keep in an output folder with an everyday name. */
export function mayBeUsersDatabase(path: string, name: string): boolean {
  if (!isDatabase(name) || INSTALLED.test(path) || /cache|build|test|coverage/i.test(name)) return false;
  return !path.split("/").some((part) => outputName(part) === "always");
}

/** True for a file in an output folder that the user, and no tool, may have put there for its secrets. */
export function mayBeUsersSecret(path: string, name: string): boolean {
  return !INSTALLED.test(path) && (SETTINGS.test(name) || isPrivateKey(name));
}
