/** The bundler turns an imported SVG file into a `data:` address. */
declare module '*.svg' {
  const address: string;
  export default address;
}
