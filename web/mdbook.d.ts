// The globals of mdBook's own scripts that the book's scripts use.

declare var playground_text: (box: Element, withHiddenLines?: boolean) => string;

declare var hljs: { highlightBlock(code: Element): void };

/** One section of a page, as the search index keeps it. */
interface SearchSection {
  title: string;
  body: string;
  breadcrumbs: string;
}

interface SearchResult {
  ref: string;
  score: number;
  doc: SearchSection;
}

interface SearchIndex {
  documentStore: { docs: Record<string, SearchSection> };
  search(this: SearchIndex, query: string, options: object): SearchResult[];
}

/** The address of each section, by its `ref`. */
declare var search: { doc_urls: string[] };

declare var elasticlunr: { Index: { prototype: SearchIndex } };

declare class Mark {
  constructor(within: NodeList);
  markRegExp(pattern: RegExp, options: { element: string; exclude: string[] }): void;
}
