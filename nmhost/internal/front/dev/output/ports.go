package output

import (
	"slices"
	"strconv"
	"strings"

	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api"
)

const maxPorts = 8

// How sure it is that a port is the server's own.
const (
	mentioned = iota + 1
	announced
	// labelled is the "Local:" of Vite, Next and their kind. A command that starts several prints one for each.
	labelled
	given
)

var (
	localPort = plaintext.Pattern(`(?i)https?://(?:(?:[\w-]+\.)*localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\]):(\d+)` +
		`|\b(?:listening|running|serving|started) (?:on|at) (?:port:? |(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\])?:)(\d+)`)
	announcement = plaintext.Pattern(`(?i)\b(?:listening|running|serving|started|starting|ready|available)\b`)
	// othersPort marks a line about a server that this one calls.
	othersPort = plaintext.Pattern(`(?i)\b(?:proxy|proxying|connect\w*|fetch\w*|upstream|database|debugger|in use)\b`)
)

// Ports finds out which ports a server listens on.
type Ports struct {
	list      []int
	certainty int
}

// NewPorts takes the port of the flag, which overrules the output, and that of the variable PORT. Either may be 0.
// Some servers ignore PORT, as Vite does, so a labelled port counts beside it.
func NewPorts(flag, variable int) Ports {
	switch {
	case flag != 0:
		return Ports{[]int{flag}, given}
	case variable != 0:
		return Ports{[]int{variable}, labelled}
	}
	return Ports{}
}

// List is empty until a port is known.
func (p *Ports) List() []int { return p.list }

// Read looks for the server's address in a message.
func (p *Ports) Read(message api.ServerMessage) {
	if p.certainty == given || message.Level == api.LevelError || message.Level == api.LevelDebug {
		return
	}
	for line := range strings.Lines(message.Text) {
		certainty := mentioned
		if strings.Contains(line, "Local:") {
			certainty = labelled
		} else if p.certainty >= announced || othersPort().MatchString(line) {
			continue
		} else if announcement().MatchString(line) {
			certainty = announced
		}
		match := localPort().FindStringSubmatch(line)
		if match == nil {
			continue
		}
		switch port, err := strconv.ParseUint(match[1]+match[2], 10, 16); {
		case err != nil || port == 0:
		case certainty > p.certainty:
			p.list, p.certainty = []int{int(port)}, certainty
		case certainty == labelled && len(p.list) < maxPorts && !slices.Contains(p.list, int(port)):
			p.list = append(p.list, int(port))
		}
	}
}
