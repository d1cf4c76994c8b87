// What the vendored scripts put on the page.

declare const ABCJS: typeof import("abcjs");
declare const topojson: typeof import("topojson-client");

declare class Yasgui {
  static Yasqe: { defaults: { autocompleters: string[]; value: string } };
  constructor(parent: HTMLElement | null, config: object);
  getTab(): {
    setQuery(query: string): void;
    getYasqe(): { addKeyMap(keys: object): void };
    getYasr(): { config: { plugins: Record<string, object> } };
  };
}
