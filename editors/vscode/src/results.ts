// The parts of nmhost's JSON that the extension reads.

export interface Listing<T> {
  data: T[];
  total: number;
}

export interface Session {
  id: string;
  origin: string;
  createdAt: string;
  model: string;
  source: string;
  prompt: string;
  reasoning?: string;
  response: string;
  affectedFiles: string[] | null;
  tags: string[] | null;
  note?: string;
  tokenUsage: { inputTokens: number; outputTokens: number; estimated: boolean };
  sessionCommits?: { commitHash: string; source: string; createdAt: string }[];
}

export interface WholeSession extends Session {
  transcript?: Turn[];
  intents?: { task: string; time: string }[];
  evidence?: { kind: string; text: string; url?: string; time: string }[];
  commits?: Commit[];
}

export interface Turn {
  role: string;
  content: string;
  reasoning?: string;
  toolName?: string;
  toolInput?: string;
  timestamp?: string;
}

export interface Commit {
  commitHash: string;
  message: string;
  committedAt: string;
  authorName: string;
  replacedBy?: string;
  sessionIds?: string[];
}

export interface Why {
  file: string;
  line: number;
  code?: string;
  uncommitted?: boolean;
  commits: (Commit & { recorded: boolean; sessions: Work[] })[];
}

/** The part of a session that led to one commit. */
export interface Work extends Pick<Session, "id" | "origin" | "source" | "model" | "prompt" | "reasoning" | "note"> {
  followUps?: string[];
  response?: string;
  errors: { text: string; url?: string; gone: boolean; verdict?: string; cameBack?: boolean }[] | null;
}

export interface Pages {
  pages: Page[];
  warnings?: string[];
}

export interface Page {
  pageId: string;
  url: string;
  access: string;
  captured: number;
  buffered: number;
  frames: { url: string; access: string }[] | null;
}

export interface Logs {
  entries: Entry[] | null;
  more: boolean;
}

export interface Entry {
  seq: number;
  kind: string;
  text: string;
  source?: Position;
  /** The original line of the first frame that is not a library's. */
  code?: string;
  stack?: (Position & { function: string; library?: boolean })[];
}

/** Lines and columns count from 1. */
export interface Position {
  url: string;
  line: number;
  column: number;
}

export interface Agents {
  agents: Agent[];
}

export interface Agent {
  name: string;
  title: string;
  user: AgentSettings;
  project?: AgentSettings;
  hooks: boolean;
}

export interface AgentSettings {
  file: string;
  connected: boolean;
}

export interface Check {
  hop: string;
  status: string;
  detail: string;
  fix?: string;
}
