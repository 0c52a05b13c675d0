import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";

export const MANIFESTS =
  /(^|\/)([^/]*requirements[^/]*(\/[^/]+)?\.(txt|in)|pyproject\.toml|Pipfile|environment[^/]*\.ya?ml|setup\.(cfg|py))$/;

const LISTS = /^((optional-|dev-)?dependencies|dependency-groups|pypi-dependencies|(dev-)?packages)$/;

/** The distribution in `numpy>=2`, `conda-forge::numpy=2` or `git+https://host/numpy.git`. */
function distributionIn(requirement: string): string[] {
  const line = requirement.replace(/(^|\s)#.*/, "").trim();
  const linked = /^(-e\s+)?[\w+]+:\/\//.test(line) ? line.match(/(?:egg=|\/)([\w-]+)[^/=]*$/) : undefined;
  const name = (linked ?? line.match(/^(?:[\w-]+::)?([A-Za-z][\w.-]*)/))?.[1];
  return name && !/^(python|pip|r-.*)$/.test(name) ? [name] : [];
}

/** Lists hold requirements, and the tables of Poetry, Pipenv and Pixi have them as keys. */
function requirementsIn(value: unknown, listed: boolean): string[] {
  if (typeof value === "string") return listed ? [value] : [];
  if (Array.isArray(value)) return value.flatMap((item) => requirementsIn(item, listed));
  return Object.entries(value ?? {}).flatMap(([key, inner]) =>
    listed && !Array.isArray(inner) ? [key] : requirementsIn(inner, listed || LISTS.test(key)),
  );
}

function linesOf(path: string, text: string): string[] {
  if (/\.ya?ml$/.test(path)) return requirementsIn(parseYaml(text, { logLevel: "error" }), false);
  if (/(\.toml|Pipfile)$/.test(path)) {
    const { tool, ...tables } = parseToml(text);
    const tools = Object.entries(tool ?? {}).filter(([name]) => name !== "setuptools");
    return requirementsIn([tables, Object.fromEntries(tools)], false);
  }
  if (path.endsWith(".py")) {
    const strings = [...text.matchAll(/["']([A-Za-z][^"'\n]*)["']/g)].map(([, string = ""]) => string);
    return /install_requires\s*=\s*\[\s*["']/.test(text) ? strings : [];
  }
  if (!path.endsWith(".cfg")) return text.split("\n");
  const options = text.split(/^(?=\[)/m).filter((section) => /^\[options(\.extras_require)?\]/.test(section));
  const values = options.flatMap((section) => section.replace(/^\S+ *=/gm, "").split(/[\n;,]/));
  return /^install_requires *=(?! *file:)/m.test(text) ? values : [];
}

export function declaredIn(path: string, text: string): string[] {
  return linesOf(path, text).flatMap(distributionIn);
}
