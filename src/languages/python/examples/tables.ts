import type { Column, TableRules } from "../../examples.js";
import type { Unit } from "../../language.js";
import { nodesOf } from "../../syntax.js";
import { literal, mapping, sequence } from "./literals.js";

/** Names that only one of the two libraries has. */
const ONLY = {
  polars:
    /^(LazyFrame|group_by|with_columns|drop_nulls|fill_null|fill_nan|is_in|is_null|is_not_null|is_between|alias|unpivot|n_unique|lazy|get_column|to_dicts|vstack|height)$/,
  pandas:
    /^(groupby|dropna|fillna|isin|isna|notna|i?loc|merge|assign|query|astype|sort_values|\w+_(index|duplicates))$/,
};

function tableOf(maker: string, columns: Column[], write: (column: Column, items: string) => string): string {
  return `${maker}(${mapping(columns.map((column) => [column.name, write(column, sequence(column.cells.map(literal)))]))})`;
}

const PANDAS: TableRules = {
  write: (columns) =>
    tableOf("pd.DataFrame", columns, ({ type, levels }, items) => {
      if (type === "factor") return `pd.Categorical(${items}${levels ? `, ${sequence(levels.map(literal))}` : ""})`;
      return type === "date" ? `pd.to_datetime(${items})` : items;
    }),
  reshapings: ["§.iloc[:0]", "§.iloc[:1]", "§.iloc[::-1]", "§.reindex([*§.index, -1])", "pd.concat([§, §])"],
  resizing: "§.iloc[[0] * #]",
};

function polarsColumn({ type, cells, levels }: Column, items: string): string {
  if (type === "date") return `pl.Series(${items}).str.to_date()`;
  if (type === "factor")
    return `pl.Series(${items}, dtype=${levels ? `pl.Enum(${sequence(levels.map(literal))})` : "pl.Categorical"})`;
  // It takes a column's type from the first value.
  const hasFractions = cells.some((cell) => typeof cell === "number" && !Number.isInteger(cell));
  return hasFractions ? `pl.Series(${items}, dtype=pl.Float64)` : items;
}

function polars(maker: string): TableRules {
  return {
    write: (columns) => tableOf(maker, columns, polarsColumn),
    reshapings: ["§.head(0)", "§.head(1)", "§.reverse()", "pl.concat([§, §.clear(1)])", "pl.concat([§, §])"],
    resizing: "§.select(pl.all().gather([0] * #))",
  };
}

/** The library that the code itself speaks of, or else the one that its file imports. */
export function tablesFor(units: Unit[]): TableRules {
  const imports = units.flatMap(({ file }) => [...file.imports.values()]);
  const names = units.flatMap(({ syntax }) =>
    nodesOf(syntax).flatMap(({ type, value }) => (type === "name" ? [value] : [])),
  );
  const signsOf = (library: keyof typeof ONLY): number => {
    const locals = imports.filter(({ module }) => module.split(".")[0] === library).map(({ local }) => local);
    const uses = names.filter((name) => locals.includes(name) || ONLY[library].test(name));
    return uses.length + (locals.length > 0 ? 0.5 : 0);
  };
  if (signsOf("polars") <= signsOf("pandas")) return PANDAS;
  const isLazy = names.some((name) => /^(LazyFrame|collect|scan_\w+)$/.test(name)) && !names.includes("lazy");
  return polars(isLazy ? "pl.LazyFrame" : "pl.DataFrame");
}
