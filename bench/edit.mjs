import { documentOf } from "../dist/src/languages/document.js";
import { nodesOf, parametersOf } from "../dist/src/languages/syntax.js";
import { parseDocument } from "../dist/src/languages/units.js";

/** Raises a number in one function, and perhaps gives it a parameter too. Undefined if no function will do. */
export async function edited({ path, text }, withParameter) {
  const [file] = await parseDocument(documentOf(path, text));
  for (const { form, syntax } of file.units) {
    const last = parametersOf(syntax).at(-1);
    if (form !== "function" || !last || last.name.startsWith("*")) continue;
    const { end } = last.node;
    const number = nodesOf(syntax).find(
      ({ type, value, start }) => type === "number" && /^\d+$/.test(value) && start > end,
    );
    if (!number) continue;
    const parameter = withParameter ? `, strictly=${path.endsWith(".py") ? "False" : "FALSE"}` : "";
    return `${text.slice(0, end)}${parameter}${text.slice(end, number.start)}${Number(number.value) + 1}${text.slice(number.end)}`;
  }
}
