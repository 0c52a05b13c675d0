import type { Cell, Column, ValueRules } from "../../examples.js";
import { argumentsOf, calleeName } from "../../syntax.js";

export function literal(cell: Cell): string {
  if (typeof cell === "boolean") return cell ? "TRUE" : "FALSE";
  if (typeof cell !== "string") return cell === null ? "NA" : JSON.stringify(cell);
  // R's strings can hold no NUL or half a character, and its parser takes no bare mark of direction.
  return JSON.stringify(cell.replace(/[\0\p{Cs}]/gu, "")).replace(
    /[\u202a-\u202e\u2066-\u2069]/g,
    (mark) => `\\u${mark.charCodeAt(0).toString(16)}`,
  );
}

function nameOf(name: string): string {
  return /^[\p{L}.][\p{L}\d_.]*$/u.test(name) ? name : `\`${name.replace(/[\\`]/g, "\\$&")}\``;
}

function sequence(items: string[]): string {
  return `c(${items.join(", ")})`;
}

function keyword(name: string, value: string): string {
  return `${nameOf(name)} = ${value}`;
}

function table(columns: Column[]): string {
  const given = columns.map(({ name, type, cells, levels }) => {
    const items = sequence(cells.map(literal));
    if (type === "factor")
      return keyword(name, `factor(${items}${levels ? `, levels = ${sequence(levels.map(literal))}` : ""})`);
    return keyword(name, type === "date" ? `as.Date(${items})` : items);
  });
  if (columns.some(({ name }) => nameOf(name) !== name)) given.push("check.names = FALSE");
  return `data.frame(${given.join(", ")})`;
}

const LENGTHS = ["§[0]", "§[1]", "rep(§, 2)", "rep(§[1], 2)", "rev(§)"];
const RESIZED = "rep(§, length.out = #)";

export const values: ValueRules = {
  literal,
  nothing: "NULL",
  missingNumber: "NA",
  sequence,
  itemsOf: (node) =>
    /^(c|list)$/.test(calleeName(node) ?? "") ? argumentsOf(node).flatMap(({ value }) => value ?? []) : undefined,
  tablesFor: () => ({
    write: table,
    reshapings: ["§[0, , drop = FALSE]", "head(§, 1)", "§[c(1, NA), , drop = FALSE]", "rbind(§, §)"],
    resizing: "§[rep(1, #), , drop = FALSE]",
  }),
  factors: {
    madeBy: /^(stringsAsFactors|factor|as[._]factor|ordered|col_factor|read\.spss|fct_\w+)$/,
    mattersTo:
      /^(\.?drop|droplevels|n?levels|table|tapply|split|ifelse|complete|relevel|fct_\w+|is\.(factor|character))$/,
    convertedBy: /^(as\.(numeric|integer|double|character|vector)|unclass|data\.matrix|parse_number|strtoi)$/,
  },
  assignment: (name, value) => `${nameOf(name)} <- ${value}`,
  keyword,
  call: (name, given) => `${nameOf(name)}(${given})`,
  construction: (owner, given) => `${nameOf(owner)}$new(${given})`,
  method: (object, { name, owner = "" }, given) => `${object}$${nameOf(name.slice(owner.length + 1))}(${given})`,
  mapping: (entries) => `list(${entries.map(([name, value]) => keyword(name, value)).join(", ")})`,
  imports: {},
  reshapings: {
    number: ["NA", "numeric()", "c(§, § + 1)", "Inf", "NULL"],
    string: ["NA_character_", "character()", 'c(§, "b")', "NULL"],
    array: ["c(§, NA)", ...LENGTHS, "-§", "c(§, Inf)", "§ / 1000", "§ * 1000", "setNames(§, seq_along(§))", "§ * NA"],
    strings: ["c(§, NA)", ...LENGTHS, "factor(§)", 'c(§, "")', "setNames(§, seq_along(§))"],
    factor: [
      "§[c(seq_along(§), NA)]",
      ...LENGTHS,
      "addNA(§)",
      "as.character(§)",
      "as.ordered(§)",
      "setNames(§, seq_along(§))",
    ],
    date: ["c(§, NA)", ...LENGTHS, "as.POSIXct(§)"],
    time: ['structure(as.POSIXct(§), tzone = "America/New_York")', "c(§, NA)", ...LENGTHS],
    duration: ["c(§, NA)", ...LENGTHS, "-§"],
    mapping: ["list()", "§[1]", "unname(§)"],
  },
  aims: [
    [/^(NA(_\w+_)?|is\.(na|nan|finite)|(any|add|use)NA|na[._]\w+|\w+_na|complete\.cases|coalesce)$/, /NA/],
    [/^(names|unname|set_?[nN]ames|USE\.NAMES)$/, /setNames/],
    [/^(length|nrow|seq_len|seq_along|drop|[sv]apply)$/, /\[0|\[1\]$|head/],
  ],
  counts: /^(lengths?|nrow|NROW|n|\.N|count|table)$/,
  resizings: { array: RESIZED, strings: RESIZED, factor: RESIZED, date: RESIZED },
  samples: {
    matrix: ["matrix(c(3, 1, 4, 1, 5, 9), nrow = 3)"],
    flag: ["TRUE", "FALSE"],
    number: ["3", "2.5", "0"],
    string: ['"a b"', '"Ab_1"', '"12"'],
    strings: ['c("b", "a", "B", "a")'],
    array: ["c(3, 1, 4, 1, 5)", "c(1, 1000)", "c(-0.5, 0, 0.25)"],
    factor: ['factor(c("b", "a", "c", "a"))'],
    mapping: ["list(a = 1, b = 2)"],
    date: ['as.Date(c("2024-01-31", "2024-03-01"))'],
    time: ['as.POSIXct(c("2024-01-31 23:30", "2024-02-01 06:00"), tz = "UTC")'],
    duration: ['as.difftime(c(1, 90), units = "mins")'],
    function: ["identity", "sum"],
  },
  hints: [
    [/^(df\d?|data|dat|d|tbl)$/, "table"],
    [/^((row|col)(Sums|Means)|apply|sweep|prcomp|is\.matrix|mat|matrix)$/, "matrix"],
    [/^(mean|sd|var|median|sum|range|min|max|quantile|length|diff|cumsum|is\.numeric|values|x|y)$/, "array"],
    [/^(tolower|toupper|trimws|nchar|substr|strsplit|g?sub|grepl|startsWith|str_\w+|is\.character|text)$/, "strings"],
    [/^(name|label|path|file|filename)$/, "string"],
    [/^(levels|nlevels|droplevels|is\.factor|fct_\w+|\.?f)$/, "factor"],
    [/^(round|seq_len|n|k|size|digits)$/, "number"],
    [/^(isTRUE|isFALSE)$/, "flag"],
    [/^(as\.Date|year|month|months|weekdays|ymd|date)$/, "date"],
    [/^(as\.POSIX[cl]t|hour|time)$/, "time"],
    [/^(match\.fun|fun|fn|FUN)$/, "function"],
  ],
};
