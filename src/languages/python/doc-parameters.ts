const TITLE = "(?:Args|Arguments|Parameters|Params|(?:Keyword|Other) (?:Args|Arguments|Parameters))";
const HEADING = new RegExp(`^${TITLE}:?$`, "i");
const UNDERLINE = /^[-=]{3,}$/;
const NAME = String.raw`[\\*]*[\p{L}_][\p{L}\d_]*`;
const NAMES = `${NAME}(?:, *${NAME})*`;
/** `x, y : int`, or the name alone. */
const NUMPY_ENTRY = new RegExp(`^(${NAMES}) *(?::.*)?$`, "u");
/** `x (int): Text`. */
const GOOGLE_ENTRY = new RegExp(String.raw`^(${NAMES}) *(?:\(.*\))? *:`, "u");
/** `:param int x: Text`. */
const SPHINX_FIELD = new RegExp(`^:(?:param|parameter|arg|argument|key|keyword) +(?:.*? )??(${NAMES}) *:(?: |$)`, "u");
/** Where text is put in when the module loads. */
const PLACEHOLDER = /^(\{\w+\}|%\(\w+\)s|\$\{?\w+\}?)$/;

interface Line {
  indent: number;
  text: string;
}

/**
 * The parameters that a NumPy, Google or Sphinx docstring describes, without their stars.
 * Undefined if a section holds something else, since any parameter may then be described there.
 */
export function describedIn(docstring: string): string[] | undefined {
  const lines = docstring
    .split("\n")
    .map((line): Line => ({ indent: line.search(/\S/), text: line.trim() }))
    .filter(({ text }) => text);
  if (lines.some(({ text }) => PLACEHOLDER.test(text))) return undefined;
  const entries = lines.flatMap((line, index) => {
    if (HEADING.test(line.text)) return entriesUnder(line, lines.slice(index + 1));
    return /^:(param|parameter|arg|argument|key|keyword) /.test(line.text) ? [SPHINX_FIELD.exec(line.text)?.[1]] : [];
  });
  if (entries.includes(undefined)) return undefined;
  return entries.flatMap((names) => names?.split(",") ?? []).map((name) => name.replace(/[\s\\*]/g, ""));
}

function entriesUnder(heading: Line, below: Line[]): (string | undefined)[] {
  const isNumpy = UNDERLINE.test(below[0]?.text ?? "");
  const body = below.slice(isNumpy ? 1 : 0);
  const indent = body[0]?.indent ?? 0;
  if (!isNumpy && indent <= heading.indent) return [undefined];
  const end = body.findIndex((line, index) => line.indent < indent || UNDERLINE.test(body[index + 1]?.text ?? ""));
  return body
    .slice(0, end < 0 ? undefined : end)
    .filter((line) => line.indent === indent && line.text !== "None")
    .map(({ text }) => (isNumpy ? NUMPY_ENTRY : GOOGLE_ENTRY).exec(text)?.[1]);
}
