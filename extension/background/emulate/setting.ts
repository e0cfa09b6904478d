// The settings of `emulate`, and what each asks of the debugger.
import { type Device, type Emulation, type NetworkPreset, THROTTLINGS, type Viewport } from "../../shared/wire.gen.ts";
import {
  type Alteration,
  type Command,
  type Follower,
  inForce,
  type Kind,
  NETWORK,
  type Setup,
} from "../alter/alteration.ts";
import type { CommandName, Session } from "../core/debugger.ts";
import type { Tab } from "../core/tabs.ts";
import { agentOf } from "./agent.ts";

/** The browser's own values, which end a setting. */
export const NEUTRAL: Emulation = {
  colorScheme: "system",
  reducedMotion: false,
  media: "screen",
  network: "online",
  cpu: 1,
};

const emulation: Kind = { setups, follow };

export class Setting implements Alteration {
  readonly kind = emulation;
  readonly text: string;

  constructor(
    readonly name: keyof Emulation,
    readonly value: Emulation[keyof Emulation],
    readonly owner: string,
    readonly device?: Device,
  ) {
    const shown = typeof value === "object" ? Object.values(value).join(name === "viewport" ? "×" : ",") : value;
    this.text = name === "shown" ? "kept awake" : `${name} ${shown}${name === "cpu" ? "×" : ""}`;
  }
}

/** The settings that count. Those of one call cover the older ones, and a device covers a viewport. */
export function uncovered(settings: Setting[]): Setting[] {
  return settings.filter(
    ({ name, value }, index) =>
      value !== NEUTRAL[name] &&
      !settings.slice(index + 1).some((later) => later.name === name || (name === "viewport" && later.device)),
  );
}

export function emulationFrom(settings: Setting[]): Emulation {
  return Object.fromEntries(uncovered(settings).map(({ name, value }) => [name, value]));
}

export function emulationOf(tab: Tab): Emulation {
  return emulationFrom(inForce(tab, Setting));
}

/** The phone or tablet that a tab stands for. */
export function deviceOf(tab: Tab): Device | undefined {
  return inForce(tab, Setting).findLast(({ device }) => device)?.device;
}

/** The size that a tab has in place of its window's. */
export function sizeOf(tab: Tab): Viewport | undefined {
  const size = emulationOf(tab).viewport ?? deviceOf(tab);
  return size && { width: size.width, height: size.height };
}

function follow(tab: Tab, { parent, awake }: Session): Follower {
  const follower: Follower = {
    sync: () => (emulationOf(tab).shown && !parent ? awake.take(follower) : follower.stop()),
    stop: () => awake.drop(follower),
  };
  return follower;
}

function setups(tab: Tab, { parent, target }: Session): Setup[] {
  const { colorScheme, reducedMotion, media, locale, timezone, geolocation, network, cpu } = emulationOf(tab);
  const [device, size] = [deviceOf(tab), sizeOf(tab)];
  const all: Setup[] = [];
  /** `off` is the parameters that undo it, or the method that does. */
  const add = (method: CommandName, on: Command[1], off: Command[1] | CommandName) =>
    all.push({ set: [method, on], undo: typeof off === "string" ? [off] : [method, off] });

  if (device || locale) {
    const acceptLanguage = locale && [...new Set([locale, new Intl.Locale(locale).language])].join(",");
    const method = `${target.type === "worker" ? "Network" : "Emulation"}.setUserAgentOverride` as const;
    add(method, { userAgent: "", ...(device && agentOf(device)), acceptLanguage }, { userAgent: "" });
  }
  if (network) {
    all.push(NETWORK);
    add("Network.emulateNetworkConditions", conditionsOf(network), conditionsOf("online"));
  }
  // A worker has the time zone and the locale of its process, and no screen.
  if (target.type === "worker") return all;

  if (size && !parent) {
    const screen = device && screenOf(device, size);
    const metrics = { ...size, deviceScaleFactor: 0, mobile: false, ...screen };
    add("Emulation.setDeviceMetricsOverride", metrics, "Emulation.clearDeviceMetricsOverride");
  }
  if (device) add("Emulation.setTouchEmulationEnabled", { enabled: true, maxTouchPoints: 5 }, { enabled: false });
  if (colorScheme || reducedMotion || media) {
    const features = [
      { name: "prefers-color-scheme", value: colorScheme ?? "" },
      { name: "prefers-reduced-motion", value: reducedMotion ? "reduce" : "" },
    ];
    add("Emulation.setEmulatedMedia", { media, features }, {});
  }
  if (locale) add("Emulation.setLocaleOverride", { locale }, {});
  if (timezone) add("Emulation.setTimezoneOverride", { timezoneId: timezone }, { timezoneId: "" });
  if (geolocation && !parent) {
    add("Emulation.setGeolocationOverride", { ...geolocation, accuracy: 10 }, "Emulation.clearGeolocationOverride");
  }
  if (cpu) add("Emulation.setCPUThrottlingRate", { rate: cpu }, { rate: 1 });
  return all;
}

function screenOf({ pixelRatio }: Device, { width, height }: Viewport) {
  const screenOrientation =
    width > height ? { type: "landscapePrimary", angle: 90 } : { type: "portraitPrimary", angle: 0 };
  return { deviceScaleFactor: pixelRatio, mobile: true, screenWidth: width, screenHeight: height, screenOrientation };
}

function conditionsOf(link: NetworkPreset) {
  const [latency, downloadThroughput, uploadThroughput] = THROTTLINGS[link] ?? [0, -1, -1];
  return { offline: link === "offline", latency, downloadThroughput, uploadThroughput };
}
