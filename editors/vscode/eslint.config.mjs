import typescript from "typescript-eslint";

export default typescript.config(
  { ignores: ["*.mjs", "dist"] },
  typescript.configs.strictTypeChecked,
  { languageOptions: { parserOptions: { projectService: true } } },
);
