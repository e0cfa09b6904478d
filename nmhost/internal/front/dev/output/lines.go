package output

import (
	"bytes"

	"tabwire/internal/plaintext"
)

// maxLineBytes is well over what an entry shows, since colours take room.
const maxLineBytes = 8 << 10

// splitter cuts a stream into plain lines.
type splitter struct{ partial []byte }

func (s *splitter) write(data []byte, emit func(string)) {
	for piece := range bytes.Lines(data) {
		line, whole := bytes.CutSuffix(piece, []byte("\n"))
		if redrawn := bytes.LastIndexByte(bytes.TrimRight(line, "\r"), '\r'); redrawn >= 0 && len(s.partial)+len(line) > maxLineBytes {
			s.partial, line = s.partial[:0], line[redrawn:] // A progress bar has no end.
		}
		s.partial = append(s.partial, line[:min(len(line), maxLineBytes-len(s.partial))]...)
		if whole {
			emit(plaintext.Drawn(string(s.partial)))
			s.partial = s.partial[:0]
		}
	}
}

func (s *splitter) flush(emit func(string)) {
	if len(s.partial) > 0 {
		s.write([]byte("\n"), emit)
	}
}
