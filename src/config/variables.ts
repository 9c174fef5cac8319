const VARIABLE = /\$\$\{|\$\{(?:env:)?([A-Za-z_]\w*)(?::-([^}]*))?\}|\$\{[^}]*\}/g;

/**
 * Expands `${VAR}`, `${env:VAR}` and `${VAR:-default}`; `$${` is a literal `${`. Throws on anything it cannot expand.
 */
export function expandVariables(template: string, env: NodeJS.ProcessEnv = process.env): string {
  return template.replace(VARIABLE, (whole: string, name?: string, fallback?: string) => {
    if (whole === "$${") return "${";
    if (name === undefined) throw new Error(`${whole} is not an environment variable (write $$\{ for a literal $\{)`);
    const value = fallback === undefined ? env[name] : env[name] || fallback;
    if (value === undefined) throw new Error(`the environment variable ${name} is not set`);
    return value;
  });
}

export function expandValues(templates: Readonly<Record<string, string>>): Record<string, string> {
  return Object.fromEntries(Object.entries(templates).map(([name, value]) => [name, expandVariables(value)]));
}
