import type { Project } from "../forge.js";

/** Forges show these rendered, without line numbers, unless asked for their source. */
const RENDERED = /\.(rmd|rmarkdown|qmd|md|ipynb)$/i;

/** Links to `files/COMMIT/PATH`. `asSource` is the query that turns rendering off. */
export function linksUnder(files: string, asSource: string): Project["links"] {
  return (commits) => (side, path, line) =>
    `${files}/${commits[side]}/${encodePath(path)}${RENDERED.test(path) ? `?${asSource}` : ""}#L${line}`;
}

/** Also encodes what `encodeURIComponent` leaves and Markdown would read: a bracket ends a link. */
export function encodePath(path: string): string {
  return encodeURIComponent(path)
    .replaceAll("%2F", "/")
    .replace(/[()*!'~]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`);
}
