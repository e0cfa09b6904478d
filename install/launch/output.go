package launch

import (
	"strings"
	"sync"
)

// lastOutput keeps the end of what the browser prints, which is noise unless it fails.
type lastOutput struct {
	mu   sync.Mutex
	text []byte
}

func (o *lastOutput) Write(data []byte) (int, error) {
	const kept = 1500
	o.mu.Lock()
	defer o.mu.Unlock()
	o.text = append(o.text, data...)
	o.text = o.text[max(0, len(o.text)-kept):]
	return len(data), nil
}

// quote returns an ending for an error message.
func (o *lastOutput) quote() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	text := strings.TrimSpace(strings.ToValidUTF8(string(o.text), ""))
	if text == "" {
		return ""
	}
	return ". It printed:\n  " + strings.ReplaceAll(text, "\n", "\n  ")
}
