import typescript from "typescript-eslint";

export default typescript.config(
  { ignores: ["*.js"] },
  typescript.configs.strictTypeChecked,
  { languageOptions: { parserOptions: { projectService: true } } },
);
