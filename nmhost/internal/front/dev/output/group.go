package output

import (
	"slices"
	"strings"
	"time"

	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api"
)

const (
	// A long message keeps its start and its last lines, where Python names the error.
	maxHeadBytes = 16 << 10
	tailLines    = 8
	// lookBack is how many lines of its own an error's message may have before its frames.
	lookBack = 12
	// maxHold bounds a message's wait in output that never rests.
	maxHold = time.Second
)

var (
	// runnerPrefix is what concurrently, Turborepo and Compose put before each line.
	runnerPrefix = plaintext.Pattern(`^(?:\[[\w:.-]{1,20}\]|[a-z@][\w@/-]*:[a-z][\w:-]*:|[a-z][\w.-]* +\|)(?: |$)`)
	// dependent lines mean nothing alone: indented ones, closing brackets and excerpts of code.
	dependent  = plaintext.Pattern(`^(?:  |\t| ?[\])}]+[,;]?$|[> ]*\d* ?[|│]|[ ─]*[╭╰╯]|\^+$|Caused by|Node\.js v\d|Require stack:|Stack trace:$|#\d+ (?:\S+\(\d+\): |\[internal|\{main\})|\S+\.rb:\d+:in [^:]*(?:::\w[^:]*)*$|Import traces?\b)`)
	frame      = plaintext.Pattern(`^\s+(?:at .*(?::\d+\)?|<anonymous>\)?)(?: \{)?$|File ".*", line \d)|^goroutine \d+ .*\]:$`)
	place      = plaintext.Pattern(`^ ?(?:⨯ )?(?:\S*[/\\]\S*|\[\w+\]):\d+(?::\d+)?$`)
	goLine     = plaintext.Pattern(`^(?:goroutine \d+ .*\]:$|\S+\(.*\)$|created by |\[signal |exit status \d|\.\.\..*elided)`)
	pythonLink = plaintext.Pattern(`^(?:During handling of the above|The above exception was)`)
)

// block is a message that may still grow.
type block struct {
	began      time.Time
	level      api.Level
	head, tail []string
	bytes      int
	// last is the latest line that is not blank, without a runner's prefix.
	last string

	alone, cut, hasFrames, inGo bool
	// These are open until a certain line comes: after a file and line, the error there.
	afterPlace, inPython, inKey bool
}

// grouper joins the lines that belong together, such as those of a stack trace.
type grouper struct {
	emit   func(api.ServerMessage)
	blocks []*block
	blank  bool
}

func (g *grouper) add(line string) {
	body := line[len(runnerPrefix().FindString(line)):]
	if body == "" {
		g.blank = true
		return
	}
	level, alone := levelOf(line)
	if level == api.LevelLog && body != line {
		level, alone = levelOf(body)
	}
	if len(g.blocks) == 0 || alone || !g.newest().takes(body) {
		g.blocks = append(g.blocks, &block{began: time.Now(), level: level, alone: alone, afterPlace: place().MatchString(body)})
	} else if g.blank {
		g.newest().append("")
	}
	g.blank = false
	if frame().MatchString(body) {
		g.joinError()
	}
	g.newest().note(body, level)
	g.newest().append(line)
	if len(g.blocks) > lookBack {
		g.emitFirst(1)
	}
}

func (g *grouper) newest() *block { return g.blocks[len(g.blocks)-1] }

// joinError is for a frame that follows plain lines. If an error without frames came before, they are its message.
func (g *grouper) joinError() {
	first := len(g.blocks) - 1
	for first > 0 && g.blocks[first].level == api.LevelLog {
		first--
	}
	if start := g.blocks[first]; start.level == api.LevelError && !start.hasFrames {
		for _, later := range g.blocks[first+1:] {
			for _, line := range slices.Concat(later.head, later.tail) {
				start.append(line)
			}
		}
		g.blocks = g.blocks[:first+1]
	}
}

// release emits what can no longer grow. It returns how long to wait for more of the rest, or 0 if there is none.
func (g *grouper) release() time.Duration {
	for len(g.blocks) > 0 && time.Since(g.blocks[0].began) > maxHold && !g.blocks[0].inKey {
		g.emitFirst(1)
	}
	if len(g.blocks) == 0 {
		return 0
	}
	if newest := g.newest(); newest.inPython || newest.inKey {
		return openRest
	} else if newest.level == api.LevelError || newest.afterPlace {
		return errorRest
	}
	return plainRest
}

func (g *grouper) flush() { g.emitFirst(len(g.blocks)) }

func (g *grouper) emitFirst(count int) {
	for _, b := range g.blocks[:count] {
		if b.cut {
			b.head = append(b.head, "…")
		}
		g.emit(api.ServerMessage{Time: b.began.UnixMilli(), Level: b.level, Text: strings.Join(append(b.head, b.tail...), "\n")})
	}
	g.blocks = g.blocks[count:]
}

func (b *block) takes(line string) bool {
	isError := b.level == api.LevelError
	switch {
	case b.alone:
		return false
	case b.inKey, b.inPython, b.afterPlace, dependent().MatchString(line), pythonLink().MatchString(line):
		return true
	case strings.HasPrefix(line, "Traceback (most"):
		return isError && !b.hasFrames || pythonLink().MatchString(b.last)
	case b.inGo:
		return goLine().MatchString(line)
	}
	announces := strings.HasSuffix(b.last, ":") && !b.hasFrames
	return isError && (announces || strings.HasPrefix(line, "goroutine ") || strings.HasPrefix(line, "[signal "))
}

// note follows the block's state through its next line.
func (b *block) note(line string, level api.Level) {
	isFrame, isFirst := frame().MatchString(line), len(b.head) == 0
	// Node puts a line of code and a caret between the place and the error.
	if b.afterPlace && !isFirst && (level == api.LevelError || len(b.head) > 4) {
		b.afterPlace = false
	}
	if b.level == api.LevelLog && (isFrame || level == api.LevelError && place().MatchString(b.first())) {
		b.level = api.LevelError
	}
	b.hasFrames = b.hasFrames || isFrame
	b.inGo = b.inGo || isFrame && strings.HasPrefix(line, "goroutine ")
	b.inPython = strings.HasPrefix(line, "Traceback (most") || b.inPython && line[0] == ' '
	// Masking knows a key by its first line.
	b.inKey = (b.inKey || strings.Contains(line, "-----BEGIN ")) && !strings.Contains(line, "-----END ") && !b.cut
	b.last = line
}

func (b *block) first() string {
	if len(b.head) == 0 {
		return ""
	}
	return b.head[0]
}

func (b *block) append(line string) {
	if b.bytes < maxHeadBytes {
		b.head, b.bytes = append(b.head, line), b.bytes+len(line)+1
	} else if b.tail = append(b.tail, line); len(b.tail) > tailLines {
		b.tail, b.cut = b.tail[1:], true
	}
}
