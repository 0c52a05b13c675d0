import type { ExampleRules } from "../../examples.js";
import { lentTo } from "./callers.js";
import { instruments } from "./instruments.js";
import { mining } from "./mining.js";
import { moduleAt } from "./modules.js";
import { runtime } from "./runtime.js";
import { showing } from "./showing.js";
import { testing } from "./testing.js";
import { values } from "./values.js";

export const examples: ExampleRules = {
  runtime,
  mining,
  values,
  instruments,
  testing,
  showing,
  lentTo,
  homeOf: ({ path }, paths) => ({ key: "python", packaged: moduleAt(path, paths).packaged }),
  importFor(name, path, paths) {
    const module = moduleAt(path, paths);
    if (!module.packaged) return undefined;
    if (name) return `from ${module.name} import ${name}`;
    return `import ${path.endsWith("/__init__.py") ? module.name : module.name.replace(/\.[^.]+$/, "")}`;
  },
  entriesOf({ name, owner }) {
    if (!owner) return [name];
    const method = name.slice(owner.length + 1);
    return [...(method.startsWith("_") ? [] : [method]), owner.split(".")[0] ?? owner];
  },
  isDormant: ({ type, children }) =>
    type === "if_statement" && children.find(({ role }) => role === "condition")?.children[0]?.value === "__name__",
  cheapCalls:
    /^(dict|list|set|frozenset|tuple|range|len|int|float|str|round|sorted|zip|compile|Path|join|dirname|abspath|resolve|getLogger|namedtuple|TypeVar|date|datetime|timedelta|Timestamp|array|arange|linspace|sqrt|log|object|split|partial|Decimal|Fraction|default_rng|RandomState|Random)$/,
  forbidden:
    /\b(os|sys|subprocess|socket|shutil|urllib|requests|importlib|ctypes|pathlib|open|eval|exec|compile|getattr|globals|input|__(import|builtins|subclasses|globals)__)\b/,
};
