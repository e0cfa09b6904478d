package api

import "reflect"

// PageErrors names the error entries that a host holds of one document.
type PageErrors struct {
	PageID string `json:"pageId"`
	// Runs holds the first and the last seq of each unbroken run, in order, so that a flood stays short.
	Runs [][2]int64 `json:"runs"`
}

// Add appends a seq, which must be above all earlier ones.
func (p *PageErrors) Add(seq int64) {
	if last := len(p.Runs) - 1; last >= 0 && p.Runs[last][1] == seq-1 {
		p.Runs[last][1] = seq
	} else {
		p.Runs = append(p.Runs, [2]int64{seq, seq})
	}
}

// Seqs yields each seq, in order.
func (p *PageErrors) Seqs(yield func(int64) bool) {
	for _, run := range p.Runs {
		for seq := run[0]; seq <= run[1]; seq++ {
			if !yield(seq) {
				return
			}
		}
	}
}

// EntriesIn returns the entries that a result or an ErrorBody carries.
func EntriesIn(result any) []Entry {
	if body, ok := result.(ErrorBody); ok {
		return body.Error.Details.Logs
	}
	value := reflect.Indirect(reflect.ValueOf(result))
	for _, field := range sharedFields(value.Type()) {
		if field.Type == reflect.TypeFor[[]Entry]() {
			return value.FieldByIndex(field.index).Interface().([]Entry)
		}
	}
	return nil
}
