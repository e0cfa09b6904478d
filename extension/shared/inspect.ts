export type InspectPageMethods = Record<never, never>;
export type InspectContentMethods = Record<never, never>;
