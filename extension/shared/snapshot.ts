export type SnapshotPageMethods = Record<never, never>;
export type SnapshotContentMethods = Record<never, never>;
