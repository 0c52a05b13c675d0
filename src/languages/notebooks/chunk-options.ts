// knitr's options, from a document's header, `opts_chunk$set()`, a chunk's header and its `#|` lines.

/** The options that a chunk can inherit, as they are written. */
export interface Defaults {
  eval?: string;
  error?: string;
}

export interface ChunkOptions {
  label: string | undefined;
  runs: boolean;
  isTolerant: boolean;
  /** The R expression that decides whether it runs. */
  condition: string | undefined;
  /** The labels of the chunks that it runs, and the paths of the documents. */
  reuses: string[];
  children: string[];
  /** The variable that gets another engine's result. */
  defines: string | undefined;
  /** It runs code that only a run would find. */
  hidesCode: boolean;
}

const FALSE = /^["']?(F|false|no|off)["']?$/i;
const TRUE = /^["']?(T|true|yes|on)["']?$/i;
/** A list in brackets, a string, or what stands before the next comma. */
const VALUE = String.raw`\w*[(\[][^)\]]*[)\]]|"[^"]*"|'[^']*'|[^,)\n]+`;

function valueIn(name: string, text: string, lead: string, sign: string): string | undefined {
  const matches = text.matchAll(new RegExp(`${lead}${name.replace(".", "[.-]")}\\s*${sign}\\s*(${VALUE})`, "gm"));
  return [...matches].at(-1)?.[1]?.replace(/\s#.*/, "").trim();
}

function argumentIn(name: string, text: string): string | undefined {
  return valueIn(name, text, String.raw`(?<![\w.])`, "=");
}

export function documentOptions(header: string): Defaults {
  const sections = header.match(/^(execute|knitr)\s*:.*(?:\n(?:[ \t].*)?$)*/gm)?.join("\n") ?? "";
  const option = (name: string): string | undefined =>
    valueIn(name, sections, String.raw`[\s{]`, ":")?.replace(/\s*\}$/, "");
  return { eval: option("eval") ?? option("enabled"), error: option("error") };
}

export function optionsSetBy(body: string[], defaults: Defaults): Defaults {
  const code = body.filter((line) => !/^\s*#/.test(line)).join("\n");
  const given = /opts_chunk\$set\(([\s\S]*)/.exec(code)?.[1] ?? "";
  return { eval: argumentIn("eval", given) ?? defaults.eval, error: argumentIn("error", given) ?? defaults.error };
}

export function chunkOptions(header: string, body: string[], defaults: Defaults): ChunkOptions {
  const piped = body.filter((line) => /^\s*(#|--|\/\/)\|/.test(line)).join("\n");
  const option = (name: string): string | undefined =>
    valueIn(name, piped, String.raw`\|\s*`, ":") ?? argumentIn(name, `${header}\n${piped}`);
  /** Undefined where an expression makes them. */
  const strings = (name: string): string[] | undefined => {
    const value = option(name) ?? "";
    const isComputed = /^(?!c\()[\w.:]+\(/.test(value) || (/^[\w.]+$/.test(value) && argumentIn(name, header));
    return isComputed ? undefined : (value.replace(/^c\(/, "").match(/[^\s"',()[\]]+/g) ?? []);
  };
  const evaluates = option("eval") ?? defaults.eval ?? "TRUE";
  const [reuses, children] = [strings("ref.label"), strings("child")];
  return {
    label: strings("label")?.[0] ?? /^[\s,]*["']?([^\s,="']+)["']?\s*(,|$)/.exec(header)?.[1],
    runs: !FALSE.test(evaluates),
    isTolerant: !(FALSE.test(evaluates) || TRUE.test(evaluates)) || TRUE.test(option("error") ?? defaults.error ?? ""),
    condition:
      FALSE.test(evaluates) || TRUE.test(evaluates)
        ? undefined
        : evaluates
            .replace(/^!expr\s+/, "")
            .replace(/^(["'])(.*)\1$/, "$2")
            .replace(/^[^)]*\([^)]*$/, "$&)"),
    reuses: reuses ?? [],
    children: children ?? [],
    defines: strings("output.var")?.[0],
    hidesCode: !reuses || !children || (option("code") ?? option("file")) !== undefined,
  };
}
