import type { Changes } from "../changes/index.js";
import { isJupyter } from "../languages/document.js";
import type { Classifier } from "../sources/classify.js";

export function isTable(path: string): boolean {
  return /\.([ctp]sv(\.gz)?|parquet)$/i.test(path);
}

export function isFigure(path: string): boolean {
  return /\.(png|jpe?g|gif|svg|pdf|eps|ps|tiff?|bmp|webp)$/i.test(path);
}

export function isMetrics(path: string): boolean {
  return (
    /(^|[^a-z])(metrics?|scores?|eval(uation)?s?|results?|performance|accuracy)([^a-z].*)?\.(json|ya?ml|txt)$/i.test(
      path,
    ) && !/(^|\/)\./.test(path)
  );
}

const OF_TESTS = /(^|\/)(tests?|testthat|test[-_]?data|fixtures?|__snapshots__|_snaps)\//i;

/** The changed files that may hold results. */
export function committedPaths({ otherFiles, pairs }: Changes, classifier: Classifier): string[] {
  const notebooks = pairs.flatMap(({ before, after }) => (before && after && isJupyter(after.path) ? after.path : []));
  const others = otherFiles
    .map(({ path }) => path)
    .filter((path) => isTable(path) || isFigure(path) || isMetrics(path));
  return [...new Set([...notebooks, ...others])].filter(
    (path) => !classifier.isTest(path) && !OF_TESTS.test(path) && !classifier.silenced(path),
  );
}

/** A path that says so. */
export const OF_RESULTS =
  /(^|[^a-z])(results?|outputs?|out|fig(ure)?s?|plots?|graphs?|charts?|reports?|metrics?|scores?|eval\w*)([^a-z]|$)/i;
