import { oncePerFile, words } from "../../flow.js";
import type { ParsedFile } from "../../language.js";
import type { Syntax } from "../../syntax.js";
import { effects } from "../effects.js";

/** Functions that evaluate their arguments where they are called. Any other may look a name up in a data frame. */
export const STANDARD = words(`
  c list length nrow ncol dim names colnames rownames head tail print cat message warning stop stopifnot paste paste0
  sprintf format summary str table unique sort order rev rank which sum mean median sd var min max range quantile abs
  sqrt log log2 log10 log1p exp round floor ceiling cumsum diff scale cut rep seq seq_len seq_along any all is.na
  is.null ifelse if_else case_when coalesce factor levels as.factor as.numeric as.integer as.character as.logical
  as.Date as.matrix as.data.frame as_tibble matrix data.frame rbind cbind bind_rows bind_cols merge unlist lapply sapply
  vapply mapply apply tapply do.call Reduce Filter Map map map_dbl map_chr map_df map_dfr map2 walk nchar substr gsub
  sub grepl grep tolower toupper strsplit str_detect file.path here file.exists dir.create list.files sample rnorm runif
  rbinom set.seed cor coef confint predict residuals fitted anova AIC BIC tidy glance na.omit complete.cases rowSums
  colSums rowMeans colMeans n_distinct desc invisible suppressWarnings suppressMessages glimpse kable hist ggsave t
  setdiff union intersect match identical pmin pmax prop.table I poly reorder fct_reorder`);

export const JOINS = words("left_join right_join inner_join full_join semi_join anti_join");

/** Functions that take a data frame first, and column names after it. */
export const VERBS = new Set([
  ...JOINS,
  ...words(`filter select mutate transmute summarise summarize group_by ungroup arrange rename relocate distinct count
    add_count tally slice slice_head slice_tail slice_min slice_max slice_sample sample_n sample_frac top_n pull drop_na
    pivot_longer pivot_wider gather spread separate unite nest unnest rowwise replace_na mutate_at mutate_if
    summarise_at summarize_at unnest_tokens ggplot subset transform with within`),
]);

export const RANDOM = words(`sample sample.int sample_n sample_frac slice_sample rnorm runif rbinom rpois rexp rgamma
  rbeta mvrnorm boot kmeans randomForest ranger cv.glmnet createDataPartition initial_split vfold_cv bootstraps`);

/** The values and data sets that R and the `PLAIN_PACKAGES` bring. */
const VALUES = words(`T F pi letters LETTERS month.name month.abb state.name state.abb state.region iris mtcars cars
  airquality faithful ToothGrowth PlantGrowth ChickWeight USArrests Titanic CO2 co2 sleep women trees pressure quakes
  swiss rivers precip volcano warpbreaks chickwts esoph Orange penguins diamonds mpg economics midwest msleep starwars
  storms population who table1 words fruit sentences params snakemake txhousing stop_words version input output session
  . .x .y .data .env .Machine .Platform .GlobalEnv`);

/** Packages define these for older versions of R, and drop them later. */
const BACKPORTS = words(
  "%||% lengths trimws startsWith endsWith isFALSE anyNA strrep list2DF str2lang deparse1 dir.exists",
);

const PLAIN_PACKAGES = words(`tidyverse dplyr ggplot2 readr tidyr purrr tibble stringr forcats lubridate magrittr
  janitor here readxl haven glue scales broom knitr jsonlite data.table patchwork cowplot`);

export function isKnownFunction(name: string): boolean {
  return STANDARD.has(name) || VERBS.has(name) || effects.has(name);
}

export function isBuiltIn(name: string): boolean {
  return VALUES.has(name) || isKnownFunction(name);
}

export function isSupplied(name: string, file: ParsedFile, before: ParsedFile): boolean {
  const wasFunction = before.units.some((unit) => unit.form === "function" && unit.name === name);
  const attached = [...file.imports].filter(([key]) => !before.imports.has(key));
  const isPackage = [...file.imports.values()].some(({ module }) => module === name);
  return (
    isBuiltIn(name) ||
    BACKPORTS.has(name) ||
    isPackage ||
    attached.some(([, { module }]) => wasFunction || !PLAIN_PACKAGES.has(module))
  );
}

const QUOTERS = words("substitute match.call enquo enquos enexpr enexprs ensym ensyms ...");

/** `{{ x }}` is a block in a block. */
function mayQuote({ type, value, children }: Syntax): boolean {
  return QUOTERS.has(value) || (type === "block" && children[0]?.type === "block") || children.some(mayQuote);
}

/** The file's own functions, and whether each evaluates its arguments as written. */
export const ownFunctions = oncePerFile((file) => {
  const functions = file.units.filter((unit) => unit.form === "function");
  return new Map(functions.map(({ name, syntax }) => [name, !mayQuote(syntax)]));
});

export const usesDataTable = oncePerFile(({ source }) => /data\.table|fread|setDT|:=|\.[NS]D?\b/.test(source.text));
