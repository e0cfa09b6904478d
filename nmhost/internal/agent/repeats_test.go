package agent

import (
	"strconv"
	"testing"
)

func TestWhenRepeatsEndATask(t *testing.T) {
	same := func(int) string { return "" }
	for name, c := range map[string]struct {
		action        string
		page, outcome func(step int) string
		failed        bool
		want          int // 0 for never
	}{
		"no effect":                       {"scroll", same, same, false, maxRepeats},
		"waiting":                         {"wait", same, same, false, maxWaits},
		"only the refs change":            {"scroll", func(n int) string { return "[" + strconv.Itoa(n) + "] link" }, same, false, maxRepeats},
		"between two pages":               {"scroll", func(n int) string { return strconv.Itoa(n % 2) }, same, false, 2 * maxRepeats},
		"failing beside a clock":          {"scroll", strconv.Itoa, same, true, maxRepeats},
		"a new page on each round":        {"scroll", func(n int) string { return strconv.Itoa(n % 2 * n) }, same, false, 0},
		"one question, different answers": {"ask_user", same, strconv.Itoa, false, 0},
	} {
		var r repeats
		got := 0
		for step := range 40 {
			now := observation{look: lookOf(c.page(step))}
			if r.saw(now.look); r.left() <= 0 {
				got = step
				break
			}
			r.took(decision{action: c.action}, now, c.outcome(step), c.failed)
		}
		if got != c.want {
			t.Errorf("%s: stuck after %d steps, want %d", name, got, c.want)
		}
	}
}
