import type { FlowRules } from "../../flow.js";

export const flow: FlowRules = {};
