// Generated from nmhost/internal/wire by `go generate ./...`. Do not edit.

export interface ToBrowser {
  act: { params: ActParams; result: ActResult };
  emulate: { params: EmulateParams; result: EmulateResult };
  mock: { params: MockParams; result: MockResult };
  restore: { params: Target; result: RestoreResult };
  release: { params: Ownership; result: Record<string, never> };
  endTrial: { params: Ownership; result: TrialEnd };
  used: { params: Tab; result: Record<string, never> };
  inspect: { params: InspectParams; result: InspectReply };
  navigate: { params: NavigateParams; result: NavigateResult };
  syncRequests: { params: RequestSyncParams; result: RequestSyncResult };
  probe: { params: ProbeParams; result: ProbeResult };
  screenshot: { params: ScreenshotParams; result: ScreenshotReply };
  serverOutput: { params: ServerBatch; result: Record<string, never> };
  snapshot: { params: SnapshotParams; result: SnapshotPart };
  sourceMap: { params: SourceMapParams; result: SourceMaps };
  storage: { params: StorageParams; result: StorageResult };
  showTask: { params: TaskView; result: TaskAudience };
  syncTrail: { params: Target; result: TrailSync };
  trailContext: { params: TrailSpan; result: TrailContext };
  configure: { params: Settings; result: Record<string, never> };
  status: { params: Record<string, never>; result: BrowserStatus };
  reload: { params: Record<string, never>; result: Record<string, never> };
  newProfileId: { params: Record<string, never>; result: Record<string, never> };
  pages: { params: Record<string, never>; result: PageList };
  sync: { params: SyncParams; result: SyncResult };
  eval: { params: EvalParams; result: EvalResult };
  cancel: { params: CallRef; result: Record<string, never> };
}

export interface ToHost {
  altered: { params: AlteredTab; result: Record<string, never> };
  messages: { params: MessageBatch; result: Record<string, never> };
  requests: { params: RequestBatch; result: Record<string, never> };
  findLine: { params: LineQuery; result: LineMatches };
  readPlaces: { params: PlacesQuery; result: ScriptPlaces };
  scriptsChanged: { params: ScriptsOwner; result: Record<string, never> };
  startTask: { params: TaskOrder; result: Record<string, never> };
  stopTask: { params: TaskStop; result: Record<string, never> };
  answerTask: { params: TaskAnswer; result: Record<string, never> };
  getModel: { params: Record<string, never>; result: ModelView };
  setModel: { params: ModelChoice; result: ModelView };
  testModel: { params: ModelChoice; result: ModelCheck };
  marked: { params: Mark; result: Record<string, never> };
  version: { params: Record<string, never>; result: Release };
  hello: { params: Identity; result: Record<string, never> };
  entries: { params: Batch; result: Record<string, never> };
  tabClosed: { params: Tab; result: Record<string, never> };
  decide: { params: Decision; result: Record<string, never> };
  awaits: { params: CallRef; result: CallState };
}

export const THROTTLINGS: Partial<Record<NetworkPreset, [number, number, number]>> = {"4g":[165,1012500,168750],"fast-3g":[560,180000,84375],"slow-3g":[2000,50000,50000]};

export const ACCESS_VALUES = ["allowed","ask","unsupported"] as const;
export type Access = (typeof ACCESS_VALUES)[number];

export interface ActParams {
  id: string;
  deadline: number;
  steps: Step[];
  profile?: boolean;
}

export interface ActResult {
  pageId: string;
  tabId: string;
  url: string;
  active: boolean;
  altered?: string[];
  ended?: string[];
  during?: string[];
  overlay?: string;
  changes: string;
  navigated?: boolean;
  opened?: OpenedTab[];
  downloads?: Download[];
  dialog?: Dialog;
  notes?: string[];
  done: number;
  input: InputKind;
  context?: string;
  failure?: ErrorObject;
  entries: SeqRange;
  requests: SeqRange;
  startedAt: number;
  documents: string[];
  profile?: RawProfile;
}

export interface AlterParams {
  id: string;
  deadline: number;
  owner: string;
  reset: boolean;
  trial: boolean;
}

export interface AlteredTab {
  tabId: string;
  altered: string[];
  owners: string[];
  ended: string[];
}

export interface Ancestor {
  role?: string;
  name?: string;
  text?: string;
  selector?: string;
  frame?: boolean;
}

export interface Batch {
  tabId: string;
  pageId: string;
  frame: number;
  site: string;
  firstSeq: number;
  entries: RawEntry[];
  dropped: number;
}

export const BLINDSPOT_VALUES = ["workers","scripts","parsing","requests","forms","svg","sandbox","policies","manifest"] as const;
export type BlindSpot = (typeof BLINDSPOT_VALUES)[number];

export interface BoxModel {
  x: number;
  y: number;
  width: number;
  height: number;
  margin: string;
  border: string;
  padding: string;
}

export interface BrowserStatus {
  focusedAt: number;
  paused: boolean;
  debuggerHolds: number;
}

export interface CallRef {
  id: number;
}

export interface CallState {
  waiting: boolean;
}

export interface CausedMessage {
  requestId: number;
  direction: MessageDirection;
  time: string;
  data: string;
  event?: string;
  bytes?: number;
  truncated?: boolean;
}

export const CODE_VALUES = ["invalid_input","too_large","no_browser","no_page","page_not_found","page_gone","not_allowed","unsupported","eval_error","timeout","page_busy","dialog_open","stale_ref","not_actionable","outcome_unknown","model_error"] as const;
export type Code = (typeof CODE_VALUES)[number];

export const COLORSCHEME_VALUES = ["system","light","dark"] as const;
export type ColorScheme = (typeof COLORSCHEME_VALUES)[number];

export interface Component {
  framework: string;
  name: string;
  source?: Position;
  library?: boolean;
  props?: Record<string, string>;
  state?: Record<string, string>;
  context?: Record<string, string>;
}

export interface Control {
  ref: number;
  role: string;
  name: string;
  value?: string;
  checked?: boolean;
  disabled?: boolean;
}

export interface Decision {
  origin: string;
  allow: boolean;
}

export interface Deed {
  kind: MarkKind;
  time: number;
  end?: number;
  ways?: Step[];
  secret?: boolean;
  label?: string;
  run?: string;
  aside?: boolean;
  idle?: boolean;
  gap?: string;
}

export interface Destination {
  ref?: number;
  selector?: string;
  role?: string;
  name?: string;
  within?: Ancestor[];
  nth?: number;
  x?: number;
  y?: number;
  dx?: number;
  dy?: number;
}

export interface Details {
  pageId?: string;
  tabId?: string;
  url?: string;
  successor?: string;
  done?: number;
  line?: number;
  logs?: Entry[];
  moreLogs?: number;
  caused?: Effects;
  altered?: string[];
  ended?: string[];
  during?: string[];
}

export interface Device {
  name: string;
  width: number;
  height: number;
  pixelRatio: number;
  android: boolean;
  tablet: boolean;
}

export interface Dialog {
  type: string;
  message: string;
  answerable: boolean;
}

export const DIRECTION_VALUES = ["up","down","left","right"] as const;
export type Direction = (typeof DIRECTION_VALUES)[number];

export interface Download {
  filename: string;
  url: string;
  bytes: number;
  state: DownloadState;
}

export const DOWNLOADSTATE_VALUES = ["requested","in_progress","complete","interrupted"] as const;
export type DownloadState = (typeof DOWNLOADSTATE_VALUES)[number];

export interface Effects {
  overlay?: string;
  changes: string;
  navigated?: boolean;
  opened?: OpenedTab[];
  downloads?: Download[];
  dialog?: Dialog;
  notes?: string[];
  requests: RequestSummary[];
  messages?: CausedMessage[];
  moreMessages?: number;
}

export interface ElementObject {
  ref?: number;
  selector?: string;
  role?: string;
  name?: string;
}

export interface EmulateParams {
  id: string;
  deadline: number;
  owner: string;
  reset: boolean;
  trial: boolean;
  emulation: Emulation;
  device?: Device;
}

export interface EmulateResult {
  pageId: string;
  tabId: string;
  url: string;
  active: boolean;
  altered?: string[];
  ended?: string[];
  during?: string[];
  emulation: Emulation;
  notes?: string[];
}

export interface Emulation {
  device?: string;
  viewport?: Viewport;
  colorScheme?: ColorScheme;
  reducedMotion?: boolean;
  media?: Medium;
  locale?: string;
  timezone?: string;
  geolocation?: Geolocation;
  network?: NetworkPreset;
  cpu?: number;
  shown?: boolean;
}

export const ENDING_VALUES = ["done","max_steps","stopped","stuck","question"] as const;
export type Ending = (typeof ENDING_VALUES)[number];

export interface Entry {
  seq: number;
  time: string;
  pageId: string;
  level: Level;
  kind: Kind;
  text: string;
  source?: Position;
  stack?: StackFrame[];
  frame?: number;
  code?: string;
  locals?: Record<string, string>;
}

export interface ErrorObject {
  code: Code;
  message: string;
  hint: string;
  details: Details;
}

export interface EvalParams {
  id: string;
  deadline: number;
  frame: number;
  bodies: string[];
  maxBytes: number;
}

export interface EvalResult {
  pageId: string;
  tabId: string;
  url: string;
  active: boolean;
  altered?: string[];
  ended?: string[];
  during?: string[];
  outcome: Outcome;
  text: string;
  type: string;
  stack: string;
  truncated: boolean;
  from: number;
  to: number;
}

export interface Frame {
  frameId: number;
  url: string;
  access: Access;
}

export interface Geolocation {
  latitude: number;
  longitude: number;
}

export interface Identity {
  profile: string;
  browser: string;
  extension: Release;
}

export const INPUTKIND_VALUES = ["trusted","synthetic"] as const;
export type InputKind = (typeof INPUTKIND_VALUES)[number];

export interface InspectParams {
  id: string;
  deadline: number;
  ref?: number;
  selector?: string;
  role?: string;
  name?: string;
  picked: boolean;
}

export interface InspectReply {
  pageId: string;
  tabId: string;
  url: string;
  active: boolean;
  altered?: string[];
  ended?: string[];
  during?: string[];
  element?: Inspection;
  vitals?: Vitals;
  missing: string[];
  creation: string;
}

export interface Inspection {
  ref: number;
  frame?: number;
  label: string;
  tag: string;
  box: BoxModel;
  visible: boolean;
  findings: string[];
  styles: Record<string, string>;
  rules: StyleRule[];
  listeners: Listener[];
  components: Component[];
}

export const KIND_VALUES = ["console","exception","rejection","resource","network","csp","navigation","browser","server","probe"] as const;
export type Kind = (typeof KIND_VALUES)[number];

export const LEVEL_VALUES = ["debug","log","info","warn","error"] as const;
export type Level = (typeof LEVEL_VALUES)[number];

export interface LineMatch {
  file: string;
  rank: number;
  line: number;
  code: string;
  start?: ScriptLocation;
  end?: ScriptLocation;
}

export interface LineMatches {
  matches: LineMatch[];
}

export interface LineQuery {
  script: LoadedScript;
  place: Position;
  like?: string;
}

export interface Listener {
  type: string;
  on?: string;
  flags: string[];
  function: string;
  code: string;
  source?: Position;
  library?: boolean;
}

export interface LoadedScript {
  url: string;
  code: string;
  map: string;
  mapUrl: string;
}

export interface Mark {
  deed: Deed;
  tabId: string;
  pageId: string;
  url: string;
  sites: string[];
}

export const MARKKIND_VALUES = ["step","gap","lapse","load","jump","arrival"] as const;
export type MarkKind = (typeof MARKKIND_VALUES)[number];

export interface Measure {
  value: number;
  cause?: string;
}

export const MEDIUM_VALUES = ["screen","print"] as const;
export type Medium = (typeof MEDIUM_VALUES)[number];

export interface MessageBatch {
  request: RawRequest;
  messages: RawMessage[];
  total: number;
  hotReload: boolean;
  late: boolean;
}

export const MESSAGEDIRECTION_VALUES = ["sent","received"] as const;
export type MessageDirection = (typeof MESSAGEDIRECTION_VALUES)[number];

export interface MockEnd {
  id: number;
  hits: number;
  held: number;
}

export interface MockParams {
  id: string;
  deadline: number;
  owner: string;
  reset: boolean;
  trial: boolean;
  add?: MockRule;
  remove: number;
}

export interface MockResult {
  pageId: string;
  tabId: string;
  url: string;
  active: boolean;
  altered?: string[];
  ended?: string[];
  during?: string[];
  id?: number;
  mocks: MockState[];
  notes?: string[];
}

export interface MockRule {
  match?: string;
  method?: string;
  status?: number;
  headers?: Record<string, string>;
  data?: string;
  mimeType?: string;
  delayMs?: number;
  abort?: boolean;
  times?: number;
}

export interface MockState {
  id: number;
  match: string;
  hits: number;
}

export interface ModelCheck {
  ms: number;
  usable: boolean;
}

export interface ModelChoice {
  baseUrl: string;
  model: string;
  apiKey?: string;
}

export interface ModelView {
  baseUrl: string;
  model: string;
  hasKey: boolean;
}

export const MOUSEBUTTON_VALUES = ["left","right","middle"] as const;
export type MouseButton = (typeof MOUSEBUTTON_VALUES)[number];

export const NAVIGATEACTION_VALUES = ["open","goto","reload","back","forward","activate","close"] as const;
export type NavigateAction = (typeof NAVIGATEACTION_VALUES)[number];

export interface NavigateParams {
  id: string;
  deadline: number;
  action: NavigateAction;
  url: string;
  profile?: boolean;
}

export interface NavigateResult {
  pageId: string;
  tabId: string;
  url: string;
  active: boolean;
  altered?: string[];
  ended?: string[];
  during?: string[];
  title: string;
  status: number;
  note: string;
  overlay?: string;
  loading: boolean;
  from: number;
  to: number;
  profile?: RawProfile;
}

export const NETWORKPRESET_VALUES = ["online","offline","slow-3g","fast-3g","4g"] as const;
export type NetworkPreset = (typeof NETWORKPRESET_VALUES)[number];

export interface OpenedTab {
  tabId: string;
  url: string;
}

export const OUTCOME_VALUES = ["returned","threw","unparsed","looped","pending"] as const;
export type Outcome = (typeof OUTCOME_VALUES)[number];

export interface Ownership {
  tabId: string;
  owner: string;
}

export interface Page {
  pageId: string;
  tabId: string;
  url: string;
  active: boolean;
  altered?: string[];
  ended?: string[];
  during?: string[];
  title: string;
  visibility: string;
  viewport: Viewport;
  captured: number;
  buffered: number;
  access: Access;
  browser: string;
  profileName?: string;
  frames: Frame[];
  openerTabId?: string;
}

export interface PageList {
  pages: Page[];
  paused: boolean;
}

export interface PageRef {
  pageId: string;
  tabId: string;
  url: string;
  active: boolean;
  altered?: string[];
  ended?: string[];
  during?: string[];
}

export interface PlacesQuery {
  script: LoadedScript;
  locations: ScriptLocation[];
  uses?: string[];
  line?: number;
}

export interface Policy {
  all: boolean;
  allow: Rule[];
  deny: Rule[];
}

export interface Position {
  url: string;
  line: number;
  column: number;
}

export interface ProbeParams {
  id: string;
  deadline: number;
  owner: string;
  reset: boolean;
  trial: boolean;
  add?: ProbeRule;
  errors: boolean;
  remove: number;
}

export interface ProbeResult {
  pageId: string;
  tabId: string;
  url: string;
  active: boolean;
  altered?: string[];
  ended?: string[];
  during?: string[];
  id?: number;
  probes: ProbeState[];
}

export interface ProbeRule {
  at: string;
  place: Position;
  log: string;
  when: string;
  uses: string[];
  label: string;
}

export interface ProbeState {
  id: number;
  at: string;
  bound: boolean;
  hits: number;
  skipped?: number;
  source?: Position;
  code?: string;
  note?: string;
}

export interface ProfileCall {
  function: string;
  url: string;
  line: number;
  column: number;
  parent: number;
  selfMs: number;
}

export interface ProfileComponent {
  name: string;
  source?: Position;
  count: number;
  why: string;
  inside: string;
  usedAt: string;
}

export interface ProfileTimes {
  calls: ProfileCall[];
  layoutMs: number;
  styleMs: number;
}

export interface RawBody {
  text: string;
  note: string;
  cut?: boolean;
  form?: boolean;
}

export interface RawEntry {
  time: number;
  level: Level;
  kind: Kind;
  text: string;
  caller: string;
  stack: string;
  locals?: Record<string, string>;
}

export interface RawMessage {
  direction: MessageDirection;
  time: number;
  text: string;
  event?: string;
  bytes?: number;
  cut?: boolean;
}

export interface RawProfile {
  times?: ProfileTimes;
  components: ProfileComponent[];
  missing: string[];
}

export interface RawRequest {
  id: number;
  seq: number;
  pageId: string;
  method: string;
  url: string;
  type: RequestType;
  status: number;
  error?: string;
  durationMs: number;
  failed?: boolean;
  pending?: boolean;
  streaming?: boolean;
  via?: string;
  redirects?: Redirect[];
  messageCount?: number;
  reason?: string;
  tabId: string;
  frame: number;
  site: string;
  revised: boolean;
  time: number;
  waitMs: number;
  protocol: string;
  requestHeaders: string[];
  responseHeaders: string[];
  requestBody: RawBody;
  responseBody: RawBody;
}

export interface Redirect {
  method: string;
  url: string;
  status: number;
  durationMs: number;
}

export interface Release {
  version: string;
  build: string;
}

export interface Renamed {
  original: string;
  generated: string;
}

export interface RequestBatch {
  requests: RawRequest[];
}

export interface RequestSummary {
  id: number;
  seq: number;
  pageId: string;
  method: string;
  url: string;
  type: RequestType;
  status: number;
  error?: string;
  durationMs: number;
  failed?: boolean;
  pending?: boolean;
  streaming?: boolean;
  via?: string;
  redirects?: Redirect[];
  messageCount?: number;
  reason?: string;
}

export interface RequestSyncParams {
  id: string;
  deadline: number;
  wholeTab: boolean;
  detail: boolean;
}

export interface RequestSyncResult {
  pageId: string;
  tabId: string;
  url: string;
  active: boolean;
  altered?: string[];
  ended?: string[];
  during?: string[];
  gone: boolean;
  since: number;
  gaps: string[];
  seq: number;
  blindSpots?: BlindSpot[];
  hasHistory?: boolean;
  pending: RawRequest[];
}

export const REQUESTTYPE_VALUES = ["document","fetch","xhr","script","stylesheet","image","font","media","websocket","eventsource","preflight","other"] as const;
export type RequestType = (typeof REQUESTTYPE_VALUES)[number];

export interface RestoreResult {
  pageId: string;
  tabId: string;
  url: string;
  active: boolean;
  altered?: string[];
  ended?: string[];
  during?: string[];
}

export interface Rule {
  scheme?: string;
  host?: string;
  subdomains?: boolean;
  port?: number;
  dir?: string;
}

export interface ScreenshotParams {
  id: string;
  deadline: number;
  ref?: number;
  selector?: string;
  role?: string;
  name?: string;
  fullPage: boolean;
  part: number;
  labels: boolean;
  large: boolean;
  jpeg: boolean;
}

export interface ScreenshotReply {
  pageId: string;
  tabId: string;
  url: string;
  active: boolean;
  altered?: string[];
  ended?: string[];
  during?: string[];
  data?: string;
  mimeType: string;
  width: number;
  height: number;
  scale: number;
  parts: number;
  notes: string[];
}

export interface ScriptLocation {
  lineNumber: number;
  columnNumber: number;
}

export interface ScriptPlace {
  source: Position;
  code: string;
  library: boolean;
  renamed: Renamed[];
  params: number;
}

export interface ScriptPlaces {
  places: ScriptPlace[];
}

export interface ScriptVersion {
  since: number;
  map: string;
  code?: string;
}

export interface ScriptsOwner {
  pageId: string;
  frame: number;
}

export interface SeqRange {
  from: number;
  to: number;
}

export interface ServerBatch {
  ports: number[];
  entries: RawEntry[];
  dropped: number;
}

export interface Settings {
  policy: Policy;
  debugger: boolean;
  trail: boolean;
  host: Release;
  problem?: string;
}

export interface SnapshotParams {
  id: string;
  deadline: number;
  ref?: number;
  selector?: string;
  role?: string;
  name?: string;
  viewport: boolean;
  match: string;
  diff: boolean;
  cursor: string;
  client: string;
  maxChars: number;
}

export interface SnapshotPart {
  pageId: string;
  tabId: string;
  url: string;
  active: boolean;
  altered?: string[];
  ended?: string[];
  during?: string[];
  text: string;
  elements: Control[];
  notes: string[];
  cursor?: string;
  start: string;
  context: string;
}

export interface SourceMapParams {
  id: string;
  deadline: number;
  frame: number;
  url: string;
  known: string;
}

export interface SourceMaps {
  url: string;
  root?: string;
  stamp?: string;
  versions: ScriptVersion[];
}

export interface StackFrame {
  function: string;
  url: string;
  line: number;
  column: number;
  library?: boolean;
  cause?: number;
}

export interface Step {
  action: StepAction;
  ref?: number;
  selector?: string;
  role?: string;
  name?: string;
  within?: Ancestor[];
  nth?: number;
  x?: number;
  y?: number;
  text?: string;
  typed?: boolean;
  key?: string;
  button?: MouseButton;
  count?: number;
  modifiers?: string[];
  options?: string[];
  checked?: boolean;
  direction?: Direction;
  pages?: number;
  pixels?: number;
  to?: Destination;
  paths?: string[];
  files?: Upload[];
  accept?: boolean;
  url?: string;
  gone?: boolean;
  timeoutMs?: number;
}

export const STEPACTION_VALUES = ["click","hover","fill","type","press","select","check","scroll","drag","upload","dialog","wait","reload"] as const;
export type StepAction = (typeof STEPACTION_VALUES)[number];

export const STORAGEACTION_VALUES = ["list","set","remove","clear"] as const;
export type StorageAction = (typeof STORAGEACTION_VALUES)[number];

export interface StorageItem {
  kind: StorageKind;
  name: string;
  value?: string;
  truncated?: boolean;
  bytes?: number;
  entries?: number;
  state?: string;
  domain?: string;
  path?: string;
  expires?: string;
  httpOnly?: boolean;
  secure?: boolean;
  sameSite?: string;
  partitioned?: boolean;
  sharedWith?: string[];
}

export const STORAGEKIND_VALUES = ["cookie","local","session","indexeddb","cache","serviceworker"] as const;
export type StorageKind = (typeof STORAGEKIND_VALUES)[number];

export interface StorageParams {
  id: string;
  deadline: number;
  action: StorageAction;
  kinds: StorageKind[];
  name: string;
  value: string;
  maxItems: number;
  maxChars: number;
}

export interface StorageResult {
  pageId: string;
  tabId: string;
  url: string;
  active: boolean;
  altered?: string[];
  ended?: string[];
  during?: string[];
  items: StorageItem[];
  more: number;
  kept: StorageItem[];
  failures: string[];
  gaps?: string[];
}

export interface Stretch {
  startMs: number;
  durationMs: number;
  url?: string;
}

export interface StyleDeclaration {
  name: string;
  value: string;
  important?: boolean;
  overridden?: boolean;
}

export interface StyleRule {
  selector: string;
  source?: Position;
  inheritedFrom?: string;
  declarations: StyleDeclaration[];
}

export interface SyncParams {
  id: string;
  deadline: number;
  wholeTab: boolean;
  history: boolean;
  clear?: boolean;
}

export interface SyncResult {
  pageId: string;
  tabId: string;
  url: string;
  active: boolean;
  altered?: string[];
  ended?: string[];
  during?: string[];
  gone: boolean;
  since: number;
  gaps: string[];
  seq: number;
  blindSpots?: BlindSpot[];
  hasHistory?: boolean;
}

export interface Tab {
  tabId: string;
}

export interface Target {
  id: string;
  deadline: number;
}

export interface TaskAnswer {
  id: string;
  text: string;
}

export interface TaskAudience {
  watched: boolean;
}

export interface TaskOrder {
  tabId: string;
  task: string;
}

export const TASKSTATE_VALUES = ["thinking","acting","asking","ended"] as const;
export type TaskState = (typeof TASKSTATE_VALUES)[number];

export interface TaskStep {
  step: number;
  evaluation: string;
  memory: string;
  goal: string;
  action: string;
  arguments: string;
  element?: string;
  result: string;
  failed: boolean;
}

export interface TaskStop {
  id: string;
  paused?: boolean;
}

export interface TaskView {
  id: string;
  task: string;
  startedAt: string;
  fromPanel: boolean;
  state: TaskState;
  tabId: string;
  url: string;
  steps: TaskStep[];
  usage: Usage;
  target?: number;
  question?: string;
  unsettled?: boolean;
  ending?: Ending;
  success: boolean;
  text: string;
  error?: ErrorObject;
}

export interface TrailContext {
  emulation: Emulation;
  mocks: MockRule[];
  gaps: string[];
}

export interface TrailSpan {
  id: string;
  deadline: number;
  pageIds: string[];
  times: number[];
}

export interface TrailSync {
  pageId: string;
  tabId: string;
  url: string;
  active: boolean;
  altered?: string[];
  ended?: string[];
  during?: string[];
  site: string;
  gone: boolean;
  gaps: string[];
  screen: Emulation;
}

export interface TrialEnd {
  mocks: MockEnd[];
  ended: string[];
}

export interface Upload {
  name: string;
  mimeType?: string;
  data?: string;
}

export interface Usage {
  inputTokens: number;
  outputTokens: number;
  requests: number;
}

export interface Viewport {
  width: number;
  height: number;
}

export interface Vitals {
  ttfb?: Measure;
  fcp?: Measure;
  lcp?: Measure;
  cls?: Measure;
  inp?: Measure;
  longTaskCount: number;
  longTasks: Stretch[];
  slowestResources: Stretch[];
}
