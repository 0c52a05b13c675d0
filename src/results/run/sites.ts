import type { ProbeKind } from "../../languages/analysis.js";
import type { ParsedFile } from "../../languages/language.js";
import type { Span } from "../../languages/parser.js";
import { oneLine } from "../../languages/source.js";
import type { Syntax } from "../../languages/syntax.js";
import { namesOf } from "../../program/program.js";
import type { Project } from "../../program/project.js";
import type { Call, Lambda, Node, Variable } from "../../program/tree.js";
import { allOfKind, partsOf, rootOf, runsAtOnce, subjectOf, valueIn, variablesSetBy } from "../../program/walk.js";
import { digest } from "../../text.js";
import { pickedIn, tableBehind } from "../picks.js";
import { vocabularyOf } from "../vocabulary.js";
import { inputOf, isBalanced, kindOf, mayGiveResult, type Room, roomIn, variableIn } from "./watched.js";

// Where probes go. It depends on the file alone, and not on the change, so that one run of base serves every push.

/** What a statement does with variables. A local one has its function's name before its own. */
export interface Statement {
  sets: string[];
  reads: string[];
  /** Those of which it takes a row, if they are tables. */
  picks: string[];
}

export interface Site extends Span {
  id: number;
  kind: ProbeKind;
  file: ParsedFile;
  /** The variable that gets its value. */
  variable: string | undefined;
  owner: string;
  shape: string;
  /** A variable to pass along: the table that goes in. */
  input: string | undefined;
  /** Its commas would part it into arguments. */
  isTuple: boolean;
  /** The step before it in a chain, whose rows go in. */
  feeder?: Site;
  call: Call | undefined;
  statement: Statement;
  /** The words of the strings in its code. */
  labels(): string[];
}

interface Context {
  owner: string;
  statement: Statement;
  variable: string | undefined;
  /** It may run very often. */
  isHot: boolean;
  room: Room;
}

const EXPRESSION = /^(call|variable|export|member|operation|template|collection|comprehension)$/;

export function sitesIn(file: ParsedFile, project: Project): { sites: Site[]; statements: Statement[] } {
  const { analysis, isDeclaration } = file.language;
  const names = namesOf(file, project);
  const sites: Site[] = [];
  const statements: Statement[] = [];
  const times = new Map<string, number>();

  function add(
    kind: ProbeKind,
    node: Node,
    context: Context,
    { input = "", written }: { input?: string; written?: Syntax } = {},
  ): Site | undefined {
    const call = node.kind === "call" ? node : undefined;
    const code = written ?? call?.written;
    const [text, next] = [
      file.source.text.slice(node.start, node.end),
      file.source.text.slice(node.end, node.end + 80),
    ];
    if (code?.type === "assign" || !isBalanced(text) || !analysis.mayWrap(text, next)) return undefined;
    const shape = digest(code?.shape ?? oneLine(file.source, node));
    // Code that did not change has the same id on both sides, in case it shows in a label.
    const key = `${file.path} ${file.host ? "inline" : ""} ${kind} ${shape}`;
    times.set(key, (times.get(key) ?? 0) + 1);
    const id = 1 + Number.parseInt(digest(`${key} ${times.get(key)}`).slice(0, 12), 16);
    const { owner, statement, variable } = context;
    const labels = (): string[] => [...vocabularyOf(code ? [code] : []).labels];
    const site = {
      start: node.start,
      end: node.end,
      id,
      kind,
      file,
      variable,
      owner,
      shape,
      input: input || undefined,
      isTuple: node.kind === "collection" && node.type === "tuple",
      call,
      statement,
      labels,
    };
    sites.push(site);
    return site;
  }

  function visitCall(call: Call, context: Context, isValue: boolean): Site | undefined {
    const own = kindOf(call, context.room);
    const kind = own ?? (isValue && mayGiveResult(call, context.isHot, names) ? "value" : undefined);
    const fitted = kind === "fit" ? variableIn(subjectOf(call)?.value) : undefined;
    const variable = isValue || kind === "metric" || kind === "subset" ? (context.variable ?? fitted) : fitted;
    const site = kind && add(kind, call, { ...context, variable }, { input: inputOf(call, kind) });
    const { does, effect } = call.entry ?? {};
    if (call.callee) visit(call.callee, { ...context, variable: undefined });
    for (const argument of call.arguments) {
      const { value, isSubject, role } = argument;
      const room = roomIn(argument, call, context.room);
      if (!value || !room) continue;
      if (role === "path" && (does === "write" || does === "figure") && !isSubject && !argument.spreads) {
        const data = valueIn(call, "data", "named") ?? subjectOf(call)?.value;
        add("path", value, { ...context, variable: undefined }, { input: variableIn(data) });
      }
      if (effect === "declares" && role === "later") {
        const name = valueIn(call, "name");
        visitValue(value, { ...context, variable: variableIn(name) });
      } else if (value.kind === "call" && argument === subjectOf(call)) {
        // A model's constructor says nothing that its `fit()` does not.
        const feeder = visitCall(value, { ...context, room }, false);
        if (site && feeder?.kind === "subset")
          Object.assign(site, { feeder, input: site.kind === "subset" ? undefined : site.input });
      } else
        visit(value, {
          ...context,
          room,
          variable: call.entry?.isElementwise || /^(round|float)$/.test(call.name) ? context.variable : undefined,
        });
    }
    return site;
  }

  function visitValue(node: Node, context: Context): void {
    if (node.kind === "call") visitCall(node, context, context.room === "any");
    else {
      if (context.room === "any" && mayGiveResult(node, context.isHot, names)) add("value", node, context);
      visit(node, context);
    }
  }

  function statementOf(parts: (Node | undefined)[], sets: (Variable | undefined)[], context: Context): Context {
    const keyOf = ({ name, isLocal }: Variable): string => (isLocal ? `${context.owner} ${name}` : name);
    const calls = parts.flatMap((part) => allOfKind(part, "call", runsAtOnce));
    const altered = calls.flatMap((call) =>
      call.entry?.effect === "mutates" ? rootOf(subjectOf(call)?.value) : undefined,
    );
    const statement = {
      // What a function is given reaches its parameters.
      sets: [
        ...[...sets, ...altered].flatMap((one) => (one ? keyOf(one) : [])),
        ...calls.flatMap(({ entry, name }) => (entry ? [] : `${name}()`)),
      ],
      reads: parts.flatMap((part) => allOfKind(part, "variable", runsAtOnce)).map(keyOf),
      picks: parts.flatMap(pickedIn).map(keyOf),
    };
    statements.push(statement);
    return { ...context, statement, variable: undefined };
  }

  function visitFunction({ parameters, body }: Lambda, owner: string, context: Context): void {
    statements.push({ sets: parameters.map(({ name }) => `${owner} ${name}`), reads: [`${owner}()`], picks: [] });
    visit(body, { ...context, owner, variable: undefined, isHot: true });
  }

  function visit(node: Node, context: Context): void {
    const inner = { ...context, variable: undefined };
    switch (node.kind) {
      case "call":
        visitCall(node, context, false);
        return;
      case "function":
        visitFunction(node, context.variable ?? context.owner, context);
        return;
      case "block":
        for (const statement of node.statements) visitStatement(statement, inner);
        return;
      case "assignment":
      case "exit":
        visitStatement(node, inner);
        return;
      case "loop": {
        const own = statementOf([node.head], variablesSetBy(node.variable), context);
        const table = tableBehind(node.head);
        if (table && node.variable)
          own.statement.picks.push(table.isLocal ? `${context.owner} ${table.name}` : table.name);
        if (node.head) visit(node.head, own);
        visit(node.body, { ...inner, isHot: true });
        return;
      }
      case "operation":
        for (const operand of node.operands) {
          // An operator of a package may be a pipe, which would put an argument into the probe.
          if (node.definition && operand.kind === "call" && operand !== node.operands[0]) continue;
          visit(operand, node.operator === "~" ? { ...inner, room: "fits" } : inner);
        }
        return;
      case "compound": {
        const heads = node.heads.flatMap((head) => (head.kind === "assignment" ? head.value : head));
        const own = statementOf(
          heads,
          node.heads.map((head) => (head.kind === "assignment" ? rootOf(head.target) : undefined)),
          context,
        );
        for (const head of heads) if (head) visit(head, own);
        for (const part of [node.body, ...node.clauses]) visit(part, inner);
        return;
      }
      default:
        for (const part of partsOf(node))
          visit(part, node.kind === "comprehension" ? { ...inner, isHot: true } : inner);
    }
  }

  function visitStatement(node: Node, context: Context, top?: Syntax): void {
    if (/^(block|branch|loop|compound|class|imports|literal)$/.test(node.kind)) {
      visit(node, context);
      return;
    }
    const { value } = node.kind === "assignment" || node.kind === "exit" ? node : { value: node };
    const target = node.kind === "assignment" ? node.target : undefined;
    const own = statementOf([value], [...variablesSetBy(target), rootOf(target)], context);
    if (node.kind === "exit") own.statement.sets.push(context.owner);
    // R prints an assignment that stands in brackets.
    const isShown = value === node && (EXPRESSION.test(node.kind) || top?.children[0]?.type === "assign");
    if (top && isShown) add("statement", { ...node, start: top.start, end: top.end }, own, { written: top });
    const variable =
      target &&
      (target.kind === "variable"
        ? target.name
        : target.kind === "collection"
          ? undefined
          : oneLine(file.source, target));
    if (value) visitValue(value, { ...own, variable });
  }

  const outermost: Context = {
    owner: "",
    statement: { sets: [], reads: [], picks: [] },
    variable: undefined,
    isHot: false,
    room: "any",
  };
  for (const statement of file.chunks.flatMap((chunk) => (chunk.runs ? chunk.statements : [])))
    if (!isDeclaration(statement)) visitStatement(names.lower(statement), outermost, statement);
  return { sites, statements };
}
