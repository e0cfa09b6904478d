package process

import "testing"

func TestMemoryIsReturnedOnceAfterABurstAndNeverDuringOne(t *testing.T) {
	var s sweeper
	allocated := uint64(0)
	for i, tick := range []struct {
		bytes uint64
		due   bool
	}{
		{quietBytes, false}, {0, false}, {burstBytes, false}, {quietBytes, false}, {100, true}, {100, false}, {burstBytes, false}, {0, true},
	} {
		if allocated += tick.bytes; s.isDue(allocated) != tick.due {
			t.Errorf("tick %d: due is not %v", i, tick.due)
		}
	}
}
