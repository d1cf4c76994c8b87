import js from "@eslint/js";
import globals from "globals";

const vendored = { ABCJS: "readonly", topojson: "readonly", Yasgui: "readonly" };

export default [
  { ignores: ["vendor"] },
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...vendored } } },
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
];
