/** The text of each file in programs/, by its name. */
declare const GALLERY: Record<string, string>;

declare module "*.pl" {
  const text: string;
  export default text;
}
