// The bundler reads grammar files, and a page of the manual, as text.

declare module "*.aether" {
  const text: string;
  export default text;
}

declare module "*.abnf" {
  const text: string;
  export default text;
}

declare module "*.pest" {
  const text: string;
  export default text;
}

declare module "*.md" {
  const text: string;
  export default text;
}
