import { join } from "node:path";

import js from "@eslint/js";
import { defineConfig, includeIgnoreFile } from "eslint/config";
import globals from "globals";

export default defineConfig(
  includeIgnoreFile(join(import.meta.dirname, ".gitignore")),
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  {
    // Classic scripts, because a page opened from a disk cannot load modules. They all share one
    // global scope with the theme's.
    files: ["book/_static/**/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
    rules: {
      "no-implicit-globals": ["error", { lexicalBindings: true }],
      strict: ["error", "global"],
    },
  },
  {
    files: ["autograder/src/**/*.js"],
    languageOptions: { globals: globals.browser },
  },
  {
    files: ["book/_static/widgets/*.js"],
    languageOptions: { globals: { wv: "readonly" } },
  },
);
