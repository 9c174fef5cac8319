import { resolve } from "node:path";
import { build, type Plugin } from "esbuild";

const NAMESPACE = "deferred";

/** The source of an object with a function for each of these files and packages, which gives its exports. */
export function loadersOf(modules: readonly string[]): string {
  return `{ ${modules.map((name) => `"${name}": () => require("${specifierOf(name)}")`).join()} }`;
}

/** Leaves these modules out. When one of their exports is first used, it comes from the `modules` of another bundle. */
export function deferModules(modules: readonly string[], otherBundle: string): Plugin {
  return {
    name: NAMESPACE,
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /./, namespace: NAMESPACE }, ({ path }) => ({ path, external: true }));
      onResolve({ filter: /^@|^\..*\.js$/ }, ({ path, resolveDir }) => {
        const file = resolve(resolveDir, path.replace(/js$/, "ts"));
        const name = modules.find((each) => each === path || resolve(each) === file);
        return name ? { path: name, namespace: NAMESPACE } : undefined;
      });
      onLoad({ filter: /./, namespace: NAMESPACE }, async ({ path }) => {
        const real = `require("${otherBundle}").modules["${path}"]()`;
        const getters = (await exportsOf(path)).map((name) => `get ${name}() { return ${real}.${name}; }`);
        return { contents: `module.exports = { ${getters.join()} };` };
      });
    },
  };
}

function specifierOf(name: string): string {
  return name.startsWith("src/") ? `./${name}` : name;
}

async function exportsOf(name: string): Promise<string[]> {
  const entryPoints = [specifierOf(name)];
  const { metafile } = await build({ entryPoints, format: "esm", metafile: true, write: false });
  return Object.values(metafile.outputs).flatMap(({ exports }) => exports);
}
