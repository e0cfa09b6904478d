import type { ActPageMethods } from "../../shared/act.ts";
import type { Handlers } from "../../shared/messages.ts";
import { answerAhead } from "../dialogs.ts";
import { later } from "../natives.ts";
import { lastCallTime } from "../network/calls.ts";
import { choiceMade } from "./chooser.ts";
import { cancelTimer, startWatching, stopWatching, takePending, timersDone } from "./deferred.ts";
import { readingsDone, watchReadings } from "./reading.ts";

let expiry = 0;

function unwatch(): null {
  cancelTimer(expiry);
  answerAhead([]);
  stopWatching();
  watchReadings(false);
  return null;
}

export const actHandlers: Handlers<ActPageMethods> = {
  actWatch({ ms, answers }) {
    cancelTimer(expiry);
    expiry = later(unwatch, ms);
    answerAhead(answers);
    startWatching();
    watchReadings(true);
    return null;
  },
  actUnwatch: unwatch,
  actPending: () => ({ ...takePending(), lastCall: lastCallTime() }),
  actTimers: timersDone,
  actReadings: readingsDone,
  actChoice: choiceMade,
};
