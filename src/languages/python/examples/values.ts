import type { ValueRules } from "../../examples.js";
import { childrenOfType } from "../../syntax.js";
import { decoratorName } from "../definitions.js";
import { literal, mapping, sequence } from "./literals.js";
import { tablesFor } from "./tables.js";

export const values: ValueRules = {
  literal,
  nothing: "None",
  missingNumber: 'float("nan")',
  sequence,
  itemsOf: (node) => (/^(list|tuple)$/.test(node.type) ? node.children : undefined),
  tablesFor,
  factors: {
    madeBy: /^(category|Categorical|CategoricalDtype|Enum|q?cut)$/,
    mattersTo: /^(observed|cat|categories|value_counts|get_dummies|crosstab|select_dtypes)$/,
    convertedBy: /^(codes|to_physical|factorize)$/,
  },
  assignment: (name, value) => `${name} = ${value}`,
  keyword: (name, value) => `${name}=${value}`,
  call: (name, given) => `${name}(${given})`,
  construction: (owner, given) => `${owner}(${given})`,
  method(object, { name, syntax }, given) {
    const isProperty = childrenOfType(syntax, "decorator").some((node) => decoratorName(node).endsWith("property"));
    return `${object}${name.slice(name.lastIndexOf("."))}${isProperty ? "" : `(${given})`}`;
  },
  mapping,
  imports: {
    pd: "import pandas as pd",
    pl: "import polars as pl",
    np: "import numpy as np",
    dt: "import datetime as dt",
  },
  reshapings: {
    number: ['float("nan")', 'float("inf")', "None"],
    string: ["None", "iter(§)"],
    sequence: ["[]", "§[:1]", "§[::-1]", "iter(§)", "[*§, *§]", "[*§, None]", '[*§, float("nan"), *§]', "None"],
    iterator: ["[]", "list(§)", "None"],
    mapping: ["{}"],
    array: ["§[:0]", "§[:1]", "§[::-1]", "§ * np.nan"],
    date: ["§ - dt.timedelta(days=1)", "§ + dt.timedelta(days=366)"],
    time: ["§.replace(tzinfo=dt.timezone(dt.timedelta(hours=13)))", "§.date()", "§ - dt.timedelta(hours=13)"],
    duration: ["-§", "§ * 0", "§ * 1.9", "§ * 60"],
  },
  aims: [
    [
      /^(nan\w*|\w*(isnan|isfinite|_nulls?|_nans?)|(is|not|drop|fill|skip)na|[fb]fill|interpolate)$/,
      /nan|None|reindex|clear/,
    ],
    [/^(tuple|list|iter|len|next|tee)$/, /^iter/],
    [/^(len|size|empty|shape)$/, /\[:[01]\]|^\[\]|head/],
    [/^(tzinfo|timezone|astimezone|utc)$/, /tzinfo/],
  ],
  counts: /^(len|size|shape|count|height|value_counts|rolling|min_periods)$/,
  resizings: { sequence: "(list(§) * #)[:#]", array: "§.take(np.arange(#) % len(§))" },
  samples: {
    matrix: ["np.array([[3.0, 1.0], [4.0, 1.0], [5.0, 9.0]])"],
    flag: ["True", "False"],
    number: ["3", "2.5", "0"],
    string: ['"a b"', '"Ab_1"', '"12"'],
    strings: ['["b", "a", "B", "a"]'],
    sequence: ["[3, 1, 4, 1, 5]", '["b", "a", "c"]'],
    array: ["np.array([3.0, 1.0, 4.0, 1.0, 5.0])", "pd.Series([3, 1, 4, None, 5])"],
    factor: ['pd.Series(["b", "a", "c", "a"], dtype="category")'],
    mapping: ['{"a": 1, "b": 2}'],
    date: ["dt.date(2024, 1, 31)"],
    time: ["dt.datetime(2024, 1, 31, 23, 30)", "dt.datetime(2024, 1, 31, 23, 30, tzinfo=dt.timezone.utc)"],
    duration: ["dt.timedelta(hours=36)"],
    function: ["lambda x: x", "lambda *given: sum(given)"],
  },
  hints: [
    [/^(DataFrame|LazyFrame|l?df\d?|data|frame|table)$/, "table"],
    [/^(T|mat|matrix)$/, "matrix"],
    [/^(ndarray|Series|ArrayLike|mean|std|median|isna|isnan|dropna|fillna|quantile|percentile|shape|astype)$/, "array"],
    [
      /^(list|List|Sequence|Iterable|tuple|len|sum|min|max|sorted|iter|enumerate|zip|iterable|values|items|seq)$/,
      "sequence",
    ],
    [/^(str|lower|upper|strip|split|replace|startswith|endswith|text|name|label|path|file|filename|s)$/, "string"],
    [/^(int|float|round|abs|range|n|k|size|count)$/, "number"],
    [/^(cat|Categorical)$/, "factor"],
    [/^(bool)$/, "flag"],
    [/^(dict|Dict|Mapping|keys|get)$/, "mapping"],
    [/^(date|dt|to_datetime|year|month|weekday|strftime)$/, "date"],
    [/^(datetime|hour|tzinfo)$/, "time"],
    [/^(timedelta|total_seconds)$/, "duration"],
    [/^(Callable|func|fn|key|pred|predicate)$/, "function"],
  ],
};
