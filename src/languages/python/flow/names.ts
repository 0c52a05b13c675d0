import { words } from "../../flow.js";
import type { ParsedFile } from "../../language.js";

/** Python's own names, and those that IPython, Snakemake and Spark put in scope. */
const BUILT_IN =
  words(`abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile
  complex delattr dict dir divmod enumerate eval exec exit filter float format frozenset getattr globals hasattr hash help
  hex id input int isinstance issubclass iter len list locals map max memoryview min next object oct open ord pow print
  property quit range repr reversed round set setattr slice sorted staticmethod str sum super tuple type vars zip
  Ellipsis NotImplemented StopIteration StopAsyncIteration KeyboardInterrupt SystemExit GeneratorExit ExceptionGroup
  basestring cmp file long raw_input reduce reload unichr unicode xrange
  display get_ipython In Out _ snakemake spark sc dbutils r`);

export function isBuiltIn(name: string): boolean {
  return BUILT_IN.has(name) || /^__\w+__$|(Error|Exception|Warning)$/.test(name);
}

export function isSupplied(name: string, file: ParsedFile, before: ParsedFile): boolean {
  return isBuiltIn(name) || [...file.imports].some(([key, { member }]) => member === "*" && !before.imports.has(key));
}

/** Methods of a data frame that give a new one and leave it as it was. */
export const FRAME_METHODS = words(`dropna fillna query assign rename drop drop_duplicates sort_values groupby agg
  merge reset_index set_index astype pivot pivot_table melt`);

export const MUTATORS = words(`append extend insert add update pop remove clear sort reverse setdefault fit partial_fit
  fit_transform compile train`);
