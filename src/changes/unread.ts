import { LOST_BYTES, type Parsed, type Skipped } from "../sources/read.js";
import { list } from "../text.js";

// What a change touches beside R and Python. None of it is explained, and all of it is named.

export const FILE_KINDS = ["data", "parameters", "SQL", "Stan", "workflows", "other"] as const;
export type FileKind = (typeof FILE_KINDS)[number];

export interface OtherFile {
  path: string;
  kind: FileKind;
}

/** The first that matches. */
const KINDS: [FileKind, RegExp][] = [
  [
    "workflows",
    /(^|\/)(snakefile|(gnu)?makefile|justfile|dockerfile|jenkinsfile|dvc\.yaml|nextflow\.config|\.gitlab-ci\.yml)$|\.(smk|mk|nf|wdl|cwl|sh|bash|sbatch|slurm|pbs)$|^\.(github|gitea|forgejo)\/workflows\//i,
  ],
  ["SQL", /\.(sql|hql|bq)$/i],
  ["Stan", /\.(stan|stanfunctions)$/i],
  [
    "data",
    /\.([cpt]sv|tab|dat|rds|rda|rdata|fst|qs|parquet|feather|arrow|xls[xmb]?|ods|dta|sav|sas7bdat|xpt|h5|h5ad|hdf5?|nc|np[yz]|pkl|pickle|mat|sqlite3?|db|duckdb|jsonl|ndjson|geojson|shp|gpkg|fa|fasta|fastq|vcf|bam|bed|gtf|dvc)(\.(gz|bz2|xz|zst|zip))?$|(^|\/)(data|extdata|raw[-_]?data|data[-_]raw)\/.*\.(json|txt|xml|zip|gz|tiff?)$/i,
  ],
  [
    "parameters",
    /(^|\/)(\.env(\.\w+)?|\.renviron)$|(^|\/)[^./][^/]*\.(ya?ml|toml|json|ini|cfg|conf|config|env|properties)$/i,
  ],
];

export function otherFile(path: string): OtherFile {
  return { path, kind: KINDS.find(([, pattern]) => pattern.test(path))?.[0] ?? "other" };
}

/** It is prose, a picture or a tool's setting, which no analysis is taken to read. */
export function isInert({ path, kind }: OtherFile): boolean {
  const isText = /\.(md|rst|rd|adoc|tex|bib|cff|html?|css|pdf|svg|png|jpe?g|gif|ico|rproj)$/i.test(path);
  const isUsual =
    /(^|\/)(\.[^/]*$|(readme|licen[sc]e|copying|news|changelog|changes|authors|citation)[^/]*$)|^\./i.test(path);
  return kind === "other" && (isText || isUsual);
}

/** The edits to a script or a notebook that no tree shows. */
export function unreadEdits(before: Parsed, after: Parsed): Skipped[] {
  const textsOf = ({ document: { unread = [] } }: Parsed, wanted: string): string =>
    unread.flatMap(({ what, text }) => (what === wanted ? text.replace(/\s+/g, " ").trim() : [])).join("\n");
  const kinds = new Set([before, after].flatMap(({ document }) => document.unread ?? []).map(({ what }) => what));
  const edited = [...kinds].filter((what) => textsOf(before, what) !== textsOf(after, what));
  const parts = edited.filter((what) => what !== LOST_BYTES);
  const { path } = after;
  return [
    ...(edited.includes(LOST_BYTES)
      ? [{ path, reason: `an edit to ${LOST_BYTES} cannot be told, since the file is not UTF-8 on both sides` }]
      : []),
    ...(parts.length > 0 ? [{ path, reason: `the edit to its ${list(parts)} is not read`, chunk: true as const }] : []),
  ];
}
