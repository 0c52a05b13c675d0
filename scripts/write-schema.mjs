import { writeFileSync } from "node:fs";
import { configJsonSchema } from "../dist/src/config/schema.js";

writeFileSync(new URL("../codegloss.schema.json", import.meta.url), `${JSON.stringify(configJsonSchema(), null, 2)}\n`);
