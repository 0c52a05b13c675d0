export const STRATEGIES = ["zero-shot", "random", "token", "semantic", "entity", "blend"] as const;
export type Strategy = (typeof STRATEGIES)[number];
