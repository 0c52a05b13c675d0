import fc from "fast-check";

// Random programs. Each is a function from a layout to its text, so that one program can be written in many ways.

/** Picks among spellings that mean the same. With no numbers it always takes the first. */
function layoutOf(numbers) {
  let used = 0;
  return (...spellings) => spellings[(numbers[used++ % numbers.length] ?? 0) % spellings.length];
}

export const layouts = fc.array(fc.nat(59), { minLength: 20, maxLength: 60 });

export const written = (program, numbers = []) => program(layoutOf(numbers));

const fixed = (...texts) => fc.constantFrom(...texts).map((text) => () => text);
const form = (parts, write) =>
  fc.tuple(...parts).map(
    (values) =>
      (pick, ...rest) =>
        write(pick, ...values, ...rest),
  );
const some = (item, minLength = 0) => fc.array(item, { minLength, maxLength: 3 });
const nested = (...choices) => fc.oneof({ maxDepth: 3, depthSize: "small", withCrossShrink: true }, ...choices);

const name = fixed("a", "rows", "größe", "x_1");
const string = form([fc.constantFrom("", "a b", "# (", "é]", "\\n")], (pick, text) => pick(`"${text}"`, `'${text}'`));
const space = (pick) => pick(" ", "", "  ", "\t");
/** Only inside brackets. */
const gap = (pick) => pick("", " ", "\n", "\n        ", " # why (\n ");
const parenthesised = (pick, text) => `(${gap(pick)}${text}${gap(pick)})`;
const perhapsParenthesised = (pick, text) => (pick(false, false, true) ? parenthesised(pick, text) : text);
const listed = (pick, items, last = pick("", ",")) =>
  gap(pick) + items.map((item) => item(pick)).join(`,${gap(pick)}`) + (items.length > 0 ? last : "") + gap(pick);
const argument = (value) =>
  fc.oneof(
    value,
    form([name, value], (pick, key, item) => `${key()}${space(pick)}=${gap(pick)}${item(pick)}`),
  );
const operation = (value, ...operators) =>
  form([value, fixed(...operators), value], (pick, left, operator, right) =>
    parenthesised(pick, `${left(pick)} ${operator()} ${gap(pick)}${right(pick)}`),
  );

const rBody = (pick, statements, needsBraces = false) => {
  const texts = statements.map((statement) => statement(pick));
  if (texts.length === 1 && !needsBraces && pick(false, true)) return `${pick(" ", "\n  ")}${texts[0]}`;
  return `${space(pick)}{${gap(pick)}${texts.join(pick("\n", "; ", "\n\n  ", " # so\n", "\n# Next\n"))}${gap(pick)}}`;
};

const r = fc.letrec<any>((tie) => ({
  value: nested(
    name,
    string,
    fixed("1L", "TRUE", "NULL"),
    form([], (pick) => pick("0.5", ".5", "5e-1", "0.50")),
    operation(tie("value"), "+", "*", "==", "&", "%in%"),
    form([name, some(argument(tie("value")))], (pick, callee, given) =>
      perhapsParenthesised(pick, `${callee()}${space(pick)}(${listed(pick, given)})`),
    ),
    form([name, some(tie("value"), 1)], (pick, table, keys) => `${table()}[${listed(pick, keys, "")}]`),
    form([name, tie("value")], (pick, list, key) => `${list()}[[${key(pick)}${pick("]]", " ]]", "] ]")}`),
    form([name, name], (pick, table, column) => `${table()}$${pick(column(), `\`${column()}\``)}`),
    form([name, name], (pick, from, step) => `(${from()} %>%${gap(pick)}${step()}${pick("()", "")})`),
  ),
  assignment: form([name, tie("value")], (pick, target, value) => {
    const [left, right] = [target(), perhapsParenthesised(pick, value(pick))];
    return pick(`${left} <-${space(pick)}${right}`, `${left} =${pick(" ", "\n")}${right}`, `${right} -> ${left}`);
  }),
  statement: nested(
    tie("value"),
    tie("assignment"),
    form(
      [name, name, some(tie("statement"), 1)],
      (pick, target, parameter, body) =>
        `${target()} ${pick("<-", "=")} ${pick("function", "function ", "\\")}(${listed(pick, [parameter], "")})${rBody(pick, body)}`,
    ),
    form(
      [tie("value"), some(tie("statement"), 1), some(tie("statement"), 1)],
      (pick, test, yes, no) => `if ${parenthesised(pick, test(pick))}${rBody(pick, yes, true)} else${rBody(pick, no)}`,
    ),
    form(
      [name, tie("value"), some(tie("statement"), 1)],
      (pick, item, items, body) => `for${space(pick)}(${item()} in ${items(pick)})${rBody(pick, body)}`,
    ),
  ),
}));

function pythonBody(pick, statements, indent) {
  const inner = indent + pick("    ", " ", "\t");
  const before = () => pick("\n", "\n\n", "  # so\n", "\n# Next\n", `\n${inner}# Next\n`, " \n");
  return `:${statements.map((statement) => before() + inner + statement(pick, inner)).join("")}`;
}

const python = fc.letrec<any>((tie) => ({
  value: nested(
    name,
    string,
    fixed("1", "True", "None"),
    form([], (pick) => pick("0.5", ".5", "5E-1", "0.5_0")),
    form([], (pick) => pick('f"a{b}"', "F'a{ b }'", "('a' f'{b}')")),
    operation(tie("value"), "+", "*", "==", "and", "not in"),
    form([name, some(tie("value"))], (pick, callee, given) =>
      perhapsParenthesised(pick, `${callee()}${space(pick)}(${listed(pick, given)})`),
    ),
    form([name, name, tie("value")], (pick, callee, key, value) => `${callee()}(${key()}=${gap(pick)}${value(pick)})`),
    form([some(tie("value"))], (pick, items) => `[${listed(pick, items)}]`),
    form([name, tie("value")], (pick, table, key) => `${table()}[${listed(pick, [key], "")}]`),
    form([name, name], (pick, object, member) => `(${object()}${gap(pick)}.${gap(pick)}${member()})`),
  ),
  statement: nested(
    form([name, tie("value")], (pick, target, value) => {
      const right = perhapsParenthesised(pick, value(pick));
      return `${target()}${space(pick)}=${pick(" ", "", " \\\n  ")}${right}${pick("", ";")}`;
    }),
    form([name, name, tie("value")], (pick, first, second, value) => {
      const targets = perhapsParenthesised(pick, `${first()}, ${second()}`);
      return `${targets} = ${perhapsParenthesised(pick, `*${first()}.items(), ${value(pick)}`)}`;
    }),
    form([name, name, some(tie("statement"), 1)], (pick, target, parameter, body, indent = "") => {
      const result = perhapsParenthesised(pick, "List[int] | None");
      return `def ${target()}(${listed(pick, [parameter])}) -> ${result}${pythonBody(pick, body, indent)}`;
    }),
    form(
      [tie("value"), some(tie("statement"), 1), some(tie("statement"), 1)],
      (pick, test, yes, no, indent = "") =>
        `if ${perhapsParenthesised(pick, test(pick))}${pythonBody(pick, yes, indent)}\n${indent}else${pythonBody(pick, no, indent)}`,
    ),
  ),
}));

const script = (statement) =>
  form([fc.array(statement, { minLength: 1, maxLength: 5 })], (pick, statements) => {
    const text = statements.map((one) => one(pick) + pick("\n", "\n\n\n", " \n", "  # so\n", "\n# Next\n")).join("");
    return pick(text, text.trimEnd()).replaceAll("\n", pick("\n", "\r\n", "\r"));
  });

export const PROGRAMS = [
  { path: "a.R", programs: script(r.statement) },
  { path: "a.py", programs: script(python.statement) },
];
