import type { ProbeKind } from "../../languages/analysis.js";
import type { ParsedFile } from "../../languages/language.js";
import type { Span } from "../../languages/parser.js";
import { oneLine } from "../../languages/source.js";
import type { Syntax } from "../../languages/syntax.js";
import { namesOf } from "../../program/program.js";
import type { Project } from "../../program/project.js";
import type { Call, Lambda, Node, Variable } from "../../program/tree.js";
import { partsOf, rootOf, subjectOf, valueIn, variablesSetBy } from "../../program/walk.js";
import { digest } from "../../text.js";
import { tableBehind } from "../picks.js";
import { vocabularyOf } from "../vocabulary.js";
import { type Statement, statementFor } from "./few.js";
import {
  counterOf,
  inputOf,
  isBalanced,
  kindOf,
  mappedCounterOf,
  mayGiveResult,
  type Room,
  roomIn,
  variableIn,
} from "./watched.js";

// Where probes go. It depends on the file alone, and not on the change, so that one run of base serves every push.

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
  /** The variable of the loop around it, whose value tells its passes apart. */
  counter: string | undefined;
  /** It prints only under a condition. */
  isConditional: boolean;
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
  counter?: string;
  isConditional?: boolean;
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
      counter: /^(value|fit|metric|subset)$/.test(kind) ? context.counter : undefined,
      isConditional: kind === "prints" && context.isConditional === true,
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
    // What the code's own function fits is named by the pass that called it.
    const isPass =
      context.counter && context.room === "any" && call.style === "function" && names.meaningOf(call.name) === "own";
    const kind = own ?? (isPass || (isValue && mayGiveResult(call, context.isHot, names)) ? "value" : undefined);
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
          counter: value.kind === "function" ? mappedCounterOf(value, call) : context.counter,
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
    const statement = statementFor(parts, sets, context.owner);
    statements.push(statement);
    return { ...context, statement, variable: undefined };
  }

  function visitFunction({ parameters, body }: Lambda, owner: string, context: Context): void {
    const sets = parameters.map(({ name }) => `${owner} ${name}`);
    statements.push({
      sets,
      reads: [`${owner}()`],
      picks: [],
      copies: sets.map((name, at) => [name, `${owner}(${at})`]),
    });
    visit(body, { ...context, owner, variable: undefined, isHot: true });
  }

  function visit(node: Node, context: Context): void {
    const inner = { ...context, variable: undefined };
    switch (node.kind) {
      case "call":
        visitCall(node, context, false);
        return;
      case "function":
        visitFunction(node, context.variable ?? context.owner, {
          ...context,
          counter: node.parameters[0]?.name === context.counter ? context.counter : undefined,
        });
        return;
      case "branch":
        visit(node.condition, inner);
        for (const part of [node.body, node.otherwise ?? []].flat())
          visit(part, { ...inner, isConditional: context.isConditional || !node.isMain });
        return;
      case "comprehension": {
        const [first] = node.clauses;
        const counter = first && "variable" in first ? counterOf(first.variable, first.over, node.element) : undefined;
        for (const part of partsOf(node))
          visit(part, { ...inner, isHot: true, counter: part === node.element ? counter : undefined });
        return;
      }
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
        visit(node.body, { ...inner, isHot: true, counter: counterOf(node.variable, node.head, node.body) });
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
        for (const part of partsOf(node)) visit(part, inner);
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
    statement: { sets: [], reads: [], picks: [], copies: [] },
    variable: undefined,
    isHot: false,
    room: "any",
  };
  for (const statement of file.chunks.flatMap((chunk) => (chunk.runs ? chunk.statements : [])))
    if (!isDeclaration(statement)) visitStatement(names.lower(statement), outermost, statement);
  return { sites, statements };
}
