// The formatter alone. The background evaluates this bundle through the debugger, in contexts that have no hook.
import { format } from "./format.ts";
import { stackOf } from "./stacks.ts";

declare const provide: (describe: (...args: unknown[]) => { text: string; stack: string }) => void;

provide((...args) => ({ text: format(args), stack: stackOf(args) }));
