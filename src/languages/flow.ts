/** How values move through a language's code. */
export type FlowRules = Record<string, never>;
