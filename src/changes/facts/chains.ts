import { calleeName, dottedName, type Syntax, syntax } from "../../languages/syntax.js";

export function isPipe(node: Syntax): boolean {
  return node.type === "operator" && /^(%[<T]?>%|\|>)$/.test(node.value);
}

/** `d.dropna().head(3)` as `d`, `dropna()` and `head(3)`, which is how a pipeline is held already. */
function linksOf(node: Syntax): Syntax[] {
  const steps: Syntax[] = [];
  let rest = node;
  for (;;) {
    const [head, ...given] = /^(call|index)$/.test(rest.type) ? rest.children : [];
    const [object, name] = head?.type === "member" && head.value === "." ? head.children : [];
    if (!head) break;
    if (object && name)
      steps.push(syntax(rest.type, { start: name.start, end: rest.end }, rest.value, [name, ...given]));
    else if (rest.type === "index" && (dottedName(head) || /^(call|index)$/.test(head.type))) {
      steps.push(syntax(rest.type, { start: head.end, end: rest.end }, rest.value, given));
    } else break;
    rest = object ?? head;
  }
  return [rest, ...steps.reverse()];
}

/** The steps of two versions of a chain that start alike and differ in length, which nesting would hide. */
export function stepsOf(a: Syntax, b: Syntax): [Syntax[], Syntax[]] | undefined {
  if (isPipe(a) && isPipe(b)) return undefined;
  const piped = isPipe(a) || isPipe(b);
  const [[oldStart, ...olds] = [], [newStart, ...news] = []] = [a, b].map((node) => {
    if (!piped) return linksOf(node);
    return isPipe(node) ? node.children : [node];
  });
  if (!oldStart || !newStart || olds.length === news.length) return undefined;
  if (oldStart.shape !== newStart.shape) {
    const sameCall = piped && calleeName(oldStart) !== undefined && calleeName(oldStart) === calleeName(newStart);
    return sameCall
      ? [
          [oldStart, ...olds],
          [newStart, ...news],
        ]
      : undefined;
  }
  const called = (steps: Syntax[]): string[] => steps.map((step) => step.children[0]?.shape ?? "");
  const shared = new Set(called(olds));
  return piped || called(news).some((name) => shared.has(name)) ? [olds, news] : undefined;
}
