import { calleeName, dottedName, type Syntax, syntax } from "../languages/syntax.js";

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

/** The steps of two versions of a chain in which steps came, went or shifted, which nesting would hide. */
export function alignedSteps(a: Syntax, b: Syntax): [Syntax[], Syntax[]] | undefined {
  if (isPipe(a) || isPipe(b)) return isPipe(a) && isPipe(b) ? undefined : pipedSteps(a, b);
  const [olds, news] = [linksOf(a), linksOf(b)];
  const called = (links: Syntax[]): (string | undefined)[] => links.slice(1).map((step) => step.children[0]?.shape);
  const [oldNames, newNames] = [called(olds), called(news)];
  const shifted = olds.length !== news.length || newNames.filter((name, index) => name !== oldNames[index]).length > 1;
  const known = new Set(oldNames);
  const shared = newNames.filter((name) => known.has(name)).length;
  return shifted && shared >= (olds[0]?.shape === news[0]?.shape ? 1 : 2) ? [olds, news] : undefined;
}

/** One version is a pipeline, and the other only what it starts with. */
function pipedSteps(a: Syntax, b: Syntax): [Syntax[], Syntax[]] | undefined {
  const [olds, news] = [isPipe(a) ? a.children : [a], isPipe(b) ? b.children : [b]];
  const [old, current] = [olds[0], news[0]];
  const sameCall = calleeName(old) !== undefined && calleeName(old) === calleeName(current);
  return sameCall || old?.shape === current?.shape ? [olds, news] : undefined;
}
