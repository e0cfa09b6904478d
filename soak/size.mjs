const SIZES = {
  full: {
    tabs: 50,
    agents: 8,
    entries: 1_000_000,
    reloads: 1000,
    stringMegabytes: 100,
    race: false,
    waitsForIdle: true,
  },
  short: { tabs: 2, agents: 3, entries: 22_000, reloads: 8, stringMegabytes: 2, race: true, waitsForIdle: false },
};

/** The numbers of this run. `waitsForIdle` sits out the time after which the debugger detaches by itself. */
export const size = SIZES[process.env.SOAK_SIZE];
if (!size) throw new Error("Start the soak with scripts/soak.");
