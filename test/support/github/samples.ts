export const CLEAN_BEFORE = `drop_minors <- function(df, min_age = 18) {
  df[df$age >= min_age, ]
}
`;
export const CLEAN_AFTER = CLEAN_BEFORE.replace("18", "21");

/** Lets a double's answer through, which nothing backs. */
export const FREE = { ".codegloss.yml": "prose: free\n" };

export const BASE = { "R/clean.R": CLEAN_BEFORE, "R/plot.R": "library(graphics)\n", "README.md": "Survey\n", ...FREE };
export const HEAD = { "R/clean.R": CLEAN_AFTER };

/** A module of twenty functions, each scaling by its own factor, so that no two edits are the same. */
export function twentyFunctions(factorOf) {
  const functions = Array.from(
    { length: 20 },
    (_, index) => `def scale_${index}(values):\n    total = sum(values)\n    return total * ${factorOf(index)}\n`,
  );
  return { "scales.py": functions.join("\n\n"), ...FREE };
}

/** Another change than `HEAD`, large enough to earn a comment. */
export const PLOT = {
  "R/plot.R": `library(graphics)

draw <- function(df, bins = 10) {
  ages <- df$age[!is.na(df$age)]
  hist(ages, breaks = bins, main = "Ages")
}
`,
};

/** Names an encoder that is not there. Loading the shipped one is half of what a small review costs a new process. */
export const NO_STAGES = { ".codegloss.yml": "prose: free\nstages:\n  encoder: absent\n" };
