import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    files: ["referee/**/*.js"],
    languageOptions: { ecmaVersion: 2023, sourceType: "module", globals: globals.browser },
    rules: {
      eqeqeq: "error",
      // A message's template cannot be split, so a line that holds only a string may be longer.
      "max-len": ["error", { code: 100, ignorePattern: '^ *"[^"]*",$' }],
      "no-eval": "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      // Text from a transcript must stay text.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
      "no-restricted-syntax": [
        "error",
        {
          selector: "CallExpression[callee.name=/^(t|plural)$/][arguments.0.type!='Literal']",
          message: "A template is a literal, so that it can be extracted and translated.",
        },
        {
          selector:
            "ExportDefaultDeclaration, ExportAllDeclaration, ExportSpecifier, ImportDefaultSpecifier, ImportNamespaceSpecifier",
          message:
            "report/html/page.py joins only named imports and `export function|const|class`.",
        },
      ],
    },
  },
];
