// scripts/lint installs what this needs, outside the checkout, and runs it from the repository's root.
import { createRequire } from "node:module";

const load = createRequire(`${process.env.BOIDS_NODE_TOOLS}/`);
const globals = load("globals");

export default [
  load("@eslint/js").configs.recommended,
  ...load("typescript-eslint").configs.recommendedTypeChecked.map((each) => ({ ...each, files: ["**/*.ts"] })),
  { files: ["**/*.ts"], languageOptions: { parserOptions: { project: true } } },
  // The tests run in Node.js, and hand functions to a browser.
  { files: ["**/*.{js,mjs}"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
];
