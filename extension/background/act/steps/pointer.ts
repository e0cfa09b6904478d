// click and hover.
import type { Arming, Click } from "../../../shared/act.ts";
import type { Step } from "../../../shared/wire.gen.ts";
import { FrameGone } from "../../core/frame.ts";
import { deviceOf } from "../../emulate/setting.ts";
import {
  type Aimed,
  aimAt,
  CLICKABLE,
  type Found,
  find,
  findReady,
  isNear,
  NotYet,
  outward,
  type Place,
  requireStill,
  unlessObstacle,
  withRetries,
} from "../aim.ts";
import { type Batch, unknownOutcome } from "../batch.ts";
import { type Devices, devicesFor } from "../devices.ts";
import { modifiersOf } from "../keys.ts";

/** How far the place of an event may be from where it was sent, through rounding in nested frames. */
const ROUNDING_PX = 2;
/** How long a look at a calm page holds. What changes after it, the frame notices at the press. */
const FRESH_MS = 25;
const SCROLL_ATTEMPTS = 3;

export function plainClick(): Click {
  return { button: "left", detail: 1, modifiers: modifiersOf() };
}

/** Takes the first look and the baseline in one round trip. */
async function aimWithBaseline(batch: Batch, element: Found, attempt: number, arm?: Arming): Promise<Aimed> {
  const [aiming, baseline] = [aimAt(batch, element, CLICKABLE, attempt, arm), batch.takeBaseline()];
  await Promise.allSettled([aiming, baseline]);
  const aimed = await aiming;
  await baseline;
  return aimed;
}

/** Each attempt scrolls another way, and one of them may bring a frame within the window and so within real reach. */
function devicesAt(batch: Batch, { chain, reachable }: Aimed, attempt: number, touch = false): Devices {
  if (chain && !reachable && attempt < SCROLL_ATTEMPTS) throw new NotYet("the element's frame is outside the window");
  return devicesFor(batch, reachable, touch);
}

/** Brings the pointer to an element that is still there afterwards. `arming` is for the top frame, and saves `arm`. */
export async function approach(batch: Batch, element: Found, attempt: number, arming = false, touch = false) {
  const aimed = await aimWithBaseline(batch, element, attempt, arming && batch.trusted ? "ifCalm" : undefined);
  const devices = devicesAt(batch, aimed, attempt, touch);
  // The browser chooses among frames by what it painted last, and delivers a touch only with the next painting.
  if (devices.real && (devices.touch || aimed.scrolled || aimed.frame.id !== 0)) await batch.paint(aimed.frame);
  const moved = devices.move(aimed);
  moved.catch(() => {});
  // A real move is confirmed with the next frame or the next press, and a hidden tab has no frames.
  if (!devices.real || aimed.frame.id !== 0) await moved;
  // A second look would come before the page has seen the real move, and find what the first did.
  const justSeen = arming && devices.real && aimed.calm && Date.now() - aimed.seenAt < FRESH_MS;
  if (!justSeen) await requireStill(batch, aimed, CLICKABLE, arming ? "always" : undefined);
  return { aimed, devices };
}

/** Has the frame watch the next press. */
export async function arm(batch: Batch, { frame, ref, point }: Aimed, devices: Devices): Promise<void> {
  const pointer = await batch.ask(frame, "actArm", { ref });
  if (!devices.real || frame.id === 0 || (pointer && isNear(pointer, point, ROUNDING_PX))) return;
  await batch.ask(frame, "actVerdict", { disarm: true });
  throw new NotYet("the pointer does not arrive in the element's frame");
}

function release(batch: Batch, aimed: Aimed, devices: Devices, click: Click): Promise<unknown> {
  return batch.letGo(() => batch.commit(aimed.frame, () => devices.up(aimed, click)));
}

/** Presses and releases once, in a frame that is armed. The page sees nothing of a press that would have hit another element. */
async function clickOnce(batch: Batch, aimed: Aimed, devices: Devices, click: Click, last: boolean): Promise<void> {
  const { frame } = aimed;
  const { progress: before, unverified } = batch;
  const pressing = async () => {
    const pressed = batch.commit(frame, () => devices.down(aimed, click));
    const letGo = async () => {
      if (last) batch.lastInput();
      await release(batch, aimed, devices, click);
    };
    if (!devices.real || devices.touch) return pressed.then(letGo);
    // The page's tasks wait for the frame after the release, and if the press had a frame of its own, that is a
    // refresh of the screen away. So both go at once, and the release may be behind a dialog that the press opens.
    const released = letGo();
    released.catch(() => {});
    batch.unverified ||= "the release";
    await pressed;
    batch.unverified = unverified;
    // Once the debugger is refused, the press is made anew, and so must the release be.
    await (devices.real ? released : letGo());
  };
  await pressing().catch((thrown) => {
    // Some links navigate on the press, and a release that comes later must not follow into the next document.
    if (thrown instanceof FrameGone && last && batch.progress !== before) batch.progress = "all";
    throw thrown;
  });
  if (devices.touch) await batch.ask(frame, "actTapped", null);
  const { pressed, missed, slipped } = await batch.ask(frame, "actVerdict", { disarm: true });
  if (!pressed) throw unknownOutcome("the click was sent, but the element's document did not see it");
  if (missed) {
    batch.retract(before);
    throw new NotYet(missed);
  }
  if (slipped && click.button === "left") {
    batch.note("the element got mousedown but no click: it had moved or was covered by the release");
  }
}

/** A finger has no buttons and no modifier keys. */
function isTap({ tab }: Batch, { button, modifiers }: Click): boolean {
  return deviceOf(tab) !== undefined && button === "left" && !Object.values(modifiers).some(Boolean);
}

/** Clicks an element once, as a part of a step or as its end. */
export function clickOn(batch: Batch, step: Step, element: Place, last: boolean, click = plainClick()) {
  return withRetries(batch, step, async (attempt) => {
    const target = await find(batch, element);
    const inTop = target.frame.id === 0;
    try {
      const { aimed, devices } = await approach(batch, target, attempt, inTop, isTap(batch, click));
      if (!inTop) await arm(batch, aimed, devices);
      await clickOnce(batch, aimed, devices, click, last);
      return { aimed, devices };
    } catch (thrown) {
      target.frame.ask("actVerdict", { disarm: true }).catch(() => {});
      throw thrown;
    }
  });
}

export async function click(batch: Batch, step: Step): Promise<void> {
  const { button = "left", count = 1 } = step;
  const first = { button, detail: 1, modifiers: modifiersOf(step.modifiers) };
  const { aimed, devices } = await clickOn(batch, step, step, count === 1, first);
  if (aimed.innerControl)
    batch.note(`the click went to ${aimed.innerControl} within the element, which has no spot of its own`);
  // The rest go to the same place, as a user's do, whatever the first has rendered there.
  for (let detail = 2; detail <= count; detail++) {
    await requireNoFrameOver(batch, aimed);
    await batch.commit(aimed.frame, () => devices.down(aimed, { ...first, detail }));
    if (detail === count) batch.lastInput();
    await release(batch, aimed, devices, { ...first, detail });
  }
}

async function requireNoFrameOver(batch: Batch, { frame, point, chain }: Aimed): Promise<void> {
  unlessObstacle(await batch.ask(frame, "actProbe", { point }));
  await outward(batch, chain, point);
}

export function hover(batch: Batch, step: Step): Promise<void> {
  return withRetries(batch, step, async (attempt) => {
    const aimed = await findReady(batch, step, attempt, { enabled: false, onTop: true });
    const devices = devicesAt(batch, aimed, attempt);
    if (devices.real) await batch.paint(aimed.frame);
    else batch.note("a synthetic pointer sends events, but does not match :hover in CSS");
    const spot = aimed.at && aimed.offset;
    await batch.ask(aimed.frame, "trailHover", { ref: aimed.ref, ...spot });
    batch.lastInput();
    await batch.commit(aimed.frame, () => devices.move(aimed));
  });
}
