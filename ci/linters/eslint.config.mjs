import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  js.configs.recommended,
  { files: ["**/*.{ts,mts,cts}"], extends: [typescript.configs.strict] },
  { ignores: ["src/report/**"], languageOptions: { globals: globals.node } },
  { files: ["src/report/**"], languageOptions: { globals: globals.browser } },
);
