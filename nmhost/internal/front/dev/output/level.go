package output

import (
	"strings"

	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api"
)

// levelBytes is how much of a line is searched for its level.
const levelBytes = 300

var (
	// The status comes after the path in most access logs, and before the method in Gin's.
	request = plaintext.Pattern(`\b(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS) +(?:/|https?:)\S*(?: HTTP/[\d.]+)?"?(?: -+>?| →)? +\[?([1-5])\d\d\b` +
		`|\| ([1-5])\d\d \|.*\| (?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS) `)
	rebuild = plaintext.Pattern(`^ ?[○✓] Compil(?:ing|ed) |\[vite\] (?:\(\w+\) )?(?:hmr update|page reload) `)
	// Next and Vite can repeat the page's console, which the tab has at first hand.
	echo = plaintext.Pattern(`^\[browser\] |\[vite\] \(client\) \[(?:console\.|Unhandled )`)
	// A level that the line names wins over the words of its message.
	namedLevel = plaintext.Pattern(`\b(DEBUG|INFO|WARN|WARNING|ERROR|FATAL|CRITICAL)\b|(?i:\blevel"?[=:] ?"?(\w+)|\[(debug|info|warn|warning|error)\])`)
	errorWords = plaintext.Pattern(`^\s*(?:[⨯✘✖×]|npm (?:ERR!|error)|fail: |(?i:error|fatal|uncaught|unhandled|failed to)\b|Traceback \(most|Exception )` +
		`|(?:Error|Exception)(?: \[\w+\]| \(.*\)|\)$)?(?::|$)|(?:^|[^/\w])(?i:error)(?::| TS\d)|\bpanic(?::| serving| recovered|ked at )|^\S+\.go:\d+:\d+: `)
	warningWords = plaintext.Pattern(`^\s*(?:⚠|\(!\)|npm warn|(?i:warn|warning|deprecated)\b)|(?i:warning):`)
)

// levelOf judges a line by its words, since many servers write everything to standard error. It also says
// whether the line is a request's or a rebuild's, which nothing continues.
func levelOf(line string) (level api.Level, alone bool) {
	line = line[:min(len(line), levelBytes)]
	if echo().MatchString(line) {
		return api.LevelDebug, false
	}
	if match := request().FindStringSubmatch(line); match != nil && !errorWords().MatchString(line) {
		if match[1]+match[2] >= "4" {
			return api.LevelWarn, true // The browser has the failure as an error already.
		}
		return api.LevelDebug, true
	}
	if rebuild().MatchString(line) && !strings.Contains(line, " error") {
		return api.LevelDebug, true
	}
	if match := namedLevel().FindStringSubmatch(line); match != nil {
		switch strings.ToLower(match[1] + match[2] + match[3]) {
		case "error", "fatal", "critical", "50", "60": // The numbers are pino's.
			return api.LevelError, false
		case "warn", "warning", "40":
			return api.LevelWarn, false
		case "info", "debug":
			if !errorWords().MatchString(line[:strings.Index(line, match[0])]) {
				return api.LevelLog, false
			}
		}
	}
	warning, failure := warningWords().FindStringIndex(line), errorWords().FindStringIndex(line)
	switch {
	case warning != nil && (failure == nil || warning[0] <= failure[0]):
		return api.LevelWarn, false
	case failure != nil:
		return api.LevelError, false
	}
	return api.LevelLog, false
}
