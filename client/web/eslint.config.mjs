// scripts/lint installs what this needs, outside the checkout.
import { createRequire } from "node:module";

const load = createRequire(`${process.env.BOIDS_NODE_TOOLS}/`);

export default [
  load("@eslint/js").configs.recommended,
  {
    files: ["**/*.js"],
    languageOptions: { globals: load("globals").browser },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", "max-len": ["error", 130] },
  },
  { files: ["**/*.mjs"], languageOptions: { globals: load("globals").node } },
];
