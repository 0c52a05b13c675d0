import { oncePerFile } from "../../languages/flow.js";
import { graphOf } from "./graph.js";
import { isSameFile, type Location, locate, wordFor } from "./paths.js";
import { type Bindings, bindingsOf, boundText } from "./products.js";
import type { Project } from "./project.js";
import type { StepNode } from "./scope.js";

function pathsReadBy(node: StepNode, bindings: Bindings): string[] {
  return node.step.actions.flatMap(({ effect, path }) =>
    effect === "read" && path ? [boundText(node, path, bindings)] : [],
  );
}

/** Each path that the file reads, itself or by handing it to one of its functions. */
const readsIn = oncePerFile((file) => {
  const { steps, functions } = graphOf(file);
  const readers = new Map(
    [...functions].map(([name, scope]) => [
      name,
      scope.steps.filter((node) => pathsReadBy(node, new Map()).length > 0),
    ]),
  );
  return steps.flatMap((node) => {
    const handed = node.step.calls.flatMap((call) =>
      (readers.get(call.name) ?? []).flatMap((inner) =>
        pathsReadBy(inner, bindingsOf(call, node, inner.scope, new Map())),
      ),
    );
    return [...pathsReadBy(node, new Map()), ...handed].map((text) => ({ node, text }));
  });
});

/** The steps that read a file after `writer` has written it. */
export async function readersOf(location: Location, writer: StepNode, project: Project): Promise<StepNode[]> {
  const word = wordFor(location);
  const files = await project.containing(word, (path) => !project.isTest(path));
  const isEarlier = ({ scope, step }: StepNode): boolean =>
    scope === writer.scope && step.node.start <= writer.step.node.start;
  return files
    .flatMap(readsIn)
    .filter(
      ({ node, text }) =>
        text.includes(word) && !isEarlier(node) && isSameFile(location, locate(text, node.scope.file.path, project)),
    )
    .map(({ node }) => node);
}
