export type SourcesPageMethods = Record<never, never>;
export type SourcesContentMethods = Record<never, never>;
