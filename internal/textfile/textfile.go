// Package textfile reads and rewrites a text file that belongs to the user, in the form they saved it.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// Read returns a file's text as UTF-8 without a byte order mark. A missing file is empty.
func Read(path string) (string, error) {
	data, err := readBytes(path)
	if err != nil {
		return "", err
	}
	return decode(path, data)
}

// Edit replaces a file's text with what change makes of it, all at once or not at all, and reports whether
// the text differs. The encoding, the mode and any symbolic link stay; a new file is for its owner only.
func Edit(path string, change func(text string) (string, error)) (changed bool, err error) {
	before, err := readBytes(path)
	if err != nil {
		return false, err
	}
	data, err := Recode(path, before, change)
	if err != nil || bytes.Equal(data, before) {
		return false, err
	}
	if err := replace(followLinks(path), data); err != nil {
		return false, fmt.Errorf("cannot write %s: %w", path, err)
	}
	return true, nil
}

// Recode gives the bytes of a file whose text change has edited, in the encoding that they had.
func Recode(path string, data []byte, change func(text string) (string, error)) ([]byte, error) {
	before, err := decode(path, data)
	if err != nil {
		return nil, err
	}
	after, err := change(before)
	if err != nil || after == before {
		return data, err
	}
	if data, err = encodingOf(data).NewEncoder().Bytes([]byte(after)); err != nil {
		return nil, fmt.Errorf("cannot encode %s: %w", path, err)
	}
	return data, nil
}

// Newline returns the line ending that text uses.
func Newline(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// LineStart returns the offset at which the line holding offset begins.
func LineStart(text string, offset int) int {
	return strings.LastIndexByte(text[:offset], '\n') + 1
}

// LineEnd returns the offset of the line ending at or after offset, or the end of the text.
func LineEnd(text string, offset int) int {
	if i := strings.IndexAny(text[offset:], "\r\n"); i >= 0 {
		return offset + i
	}
	return len(text)
}

// Indent returns the blanks that begin the line holding offset.
func Indent(text string, offset int) string {
	line := text[LineStart(text, offset):]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func readBytes(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

func decode(path string, data []byte) (string, error) {
	text, err := encodingOf(data).NewDecoder().Bytes(data)
	if err != nil || bytes.IndexByte(text, 0) >= 0 {
		return "", fmt.Errorf("%s is neither UTF-8 nor UTF-16 with a byte order mark; save it as UTF-8", path)
	}
	return string(text), nil
}

// encodingOf names the encoding, which unicode.BOMOverride would keep to itself, for writing back.
func encodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return encoding.Nop
}

func replace(path string, data []byte) error {
	// A rename would get past the file's own permissions.
	if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o200 == 0 {
		return errors.New("it is read-only; make it writable and try again")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(data))
}

// followLinks finds the file behind path, even where a link's target does not exist yet.
func followLinks(path string) string {
	const mostLinks = 40
	for range mostLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && !filepath.IsAbs(target) {
			target = filepath.Join(dir, target)
		}
		path = target
	}
	return path
}
