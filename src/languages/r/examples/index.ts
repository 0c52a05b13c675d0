import type { ExampleRules } from "../../examples.js";
import { lentTo } from "./callers.js";
import { instruments } from "./instruments.js";
import { mining } from "./mining.js";
import { packageOf, runtime } from "./runtime.js";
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
  // What one script attaches would mask another's functions, so each has a process of its own.
  homeOf({ path }, paths) {
    const root = packageOf(path, paths);
    return { key: `r ${root ?? path}`, packaged: root !== undefined };
  },
  importFor: () => undefined,
  entriesOf({ name, owner, documentation }) {
    if (owner) return [name.slice(owner.length + 1), owner];
    const isMethod = /@(export|exportS3Method|method)\b/.test(documentation) || name.endsWith(".default");
    const generic = isMethod ? name.match(/^((?:as|is)\.[^.]+|[^.]+)\./)?.[1] : undefined;
    return [name.replace(/<-$/, ""), ...(generic ? [generic] : [])];
  },
  isDormant: () => false,
  cheapCalls:
    /^(c|list|seq|rep|paste0?|sprintf|file\.path|here|factor|as\.\w+|data\.frame|tibble|tribble|matrix|setNames|length|sqrt|log|exp|round|ymd|new\.env|Negate|character|numeric)$/,
  forbidden:
    /\b(system2?|shell|pipe|url|file|socketConnection|download\.file|unlink|eval|parse|get0?|match\.fun|do\.call|source|readLines|writeLines|install\.packages|Sys\.(get|set)env|file\.\w+)\b/,
};
