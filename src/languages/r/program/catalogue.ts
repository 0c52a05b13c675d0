import type { CallRules } from "../../../program/calls.js";
import type { Entry } from "../../../program/catalogue/entry.js";
import { catalogueOf } from "../../../program/catalogue/index.js";

export const catalogue = catalogueOf("r");
export const CALL_RULES: CallRules = { catalogue, abbreviates: true, isLazy: true };

/** In the order in which R searches them. */
export const DEFAULT_PACKAGES = ["stats", "graphics", "grDevices", "utils", "datasets", "methods", "base"];
/** `get()` and `from()` mean these only with their prefix. */
const NEVER_ATTACHED = /^(config|import|box)$/;

const guesses = new Map<string, Entry | undefined>();

/** The described function of this name, whether or not its package is attached. */
export function describedAs(name: string): Entry | undefined {
  if (!guesses.has(name)) {
    const homes = catalogue
      .described()
      .filter((library) => !NEVER_ATTACHED.test(library.name) && library.traitsOf(name));
    const home = homes.find((library) => DEFAULT_PACKAGES.includes(library.name)) ?? homes[0];
    const isLayer = catalogue.anywhere(name)?.table === "layer";
    guesses.set(
      name,
      home?.entry(name) ?? (catalogue.anywhere(name) && catalogue.library(isLayer ? "ggplot2" : "").entry(name)),
    );
  }
  return guesses.get(name);
}

/** It takes a data frame first, and names of columns after it. */
export function isVerb(name: string): boolean {
  const entry = describedAs(name);
  if (!entry?.args?.includes(":data") || /^(read|write|figure|split|prepare)$/.test(entry.does ?? "")) return false;
  return (
    entry.table === "join" ||
    entry.table === "plot" ||
    /^(dplyr|tidyr)$/.test(entry.library) ||
    /:(rows|new|inside)/.test(entry.args)
  );
}

export function isJoin(name: string): boolean {
  return describedAs(name)?.table === "join";
}

export function isBuiltIn(name: string): boolean {
  return DEFAULT_PACKAGES.some((library) => catalogue.library(library).exports(name));
}
