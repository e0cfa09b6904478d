export type NetworkPageMethods = Record<never, never>;
export type NetworkContentMethods = Record<never, never>;
export type NetworkMessage = never;
