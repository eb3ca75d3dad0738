// What esbuild lets a module import besides TypeScript.
declare module "*.css";
declare module "*.glsl" {
  const source: string;
  export default source;
}
