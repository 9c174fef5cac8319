import { resolve } from "node:path";
import { build, type Plugin } from "esbuild";

const NAMESPACE = "deferred";

/** The source of an object with a function for each of these modules, which gives its exports. */
export function loadersOf(files: readonly string[]): string {
  return `{ ${files.map((file) => `"${file}": () => require("./${file}")`).join()} }`;
}

/** Leaves these modules out. When one of their exports is first used, it comes from the `modules` of another bundle. */
export function deferModules(files: readonly string[], otherBundle: string): Plugin {
  const byPath = new Map(files.map((file) => [resolve(file), file]));
  return {
    name: NAMESPACE,
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /./, namespace: NAMESPACE }, ({ path }) => ({ path, external: true }));
      onResolve({ filter: /^\..*\.js$/ }, ({ path, resolveDir }) => {
        const file = byPath.get(resolve(resolveDir, path.replace(/js$/, "ts")));
        return file ? { path: file, namespace: NAMESPACE } : undefined;
      });
      onLoad({ filter: /./, namespace: NAMESPACE }, async ({ path }) => {
        const real = `require("${otherBundle}").modules["${path}"]()`;
        const getters = (await exportsOf(path)).map((name) => `get ${name}() { return ${real}.${name}; }`);
        return { contents: `module.exports = { ${getters.join()} };` };
      });
    },
  };
}

async function exportsOf(file: string): Promise<string[]> {
  const { metafile } = await build({ entryPoints: [file], format: "esm", metafile: true, write: false });
  return Object.values(metafile.outputs).flatMap(({ exports }) => exports);
}
