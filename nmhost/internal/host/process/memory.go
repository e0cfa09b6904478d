package process

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// quietBytes is more than the look at the settings allocates between two ticks, and less than a few calls do.
	quietBytes = 64 << 10
	// burstBytes is how much must have been allocated for a collection to be worth its few milliseconds.
	burstBytes = 16 << 20
	// largeHeap may grow by half between collections. A smaller one may double as usual, or calls would be slower.
	largeHeap = 8 << 20
)

// sweeper holds a large heap in, and gives memory back once a burst of work is over. By itself, Go keeps room for twice
// the live heap, and takes minutes to notice that a process has gone quiet.
type sweeper struct {
	atTick, atSweep uint64
	isLarge         bool
}

func (s *sweeper) tick() {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	if isLarge := sample[1].Value.Uint64() >= largeHeap; isLarge != s.isLarge && os.Getenv("GOGC") == "" {
		if s.isLarge = isLarge; isLarge {
			debug.SetGCPercent(50)
		} else {
			debug.SetGCPercent(100)
		}
	}
	if s.isDue(sample[0].Value.Uint64()) {
		debug.FreeOSMemory()
	}
}

// isDue takes the bytes allocated since the process started.
func (s *sweeper) isDue(allocated uint64) bool {
	due := allocated-s.atTick < quietBytes && allocated-s.atSweep >= burstBytes
	if s.atTick = allocated; due {
		s.atSweep = allocated
	}
	return due
}
