export type ActPageMethods = Record<never, never>;
export type ActContentMethods = Record<never, never>;
export type ActMessage = never;
