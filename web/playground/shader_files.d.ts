// The bundler turns these files into strings.
declare module "*.comp" {
  const text: string;
  export default text;
}
declare module "*.frag" {
  const text: string;
  export default text;
}
declare module "*.rgen" {
  const text: string;
  export default text;
}
declare module "*.vert" {
  const text: string;
  export default text;
}
