// The second half of the build, after tsc.
import { fileURLToPath } from "node:url";
import { bundle } from "./build/bundle.mjs";

await bundle(fileURLToPath(new URL("..", import.meta.url)));
