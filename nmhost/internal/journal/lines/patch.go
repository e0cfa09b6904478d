package lines

import (
	"encoding/binary"
	"slices"
	"strings"
)

// Mark is the fingerprint of a line: 32 bits of a hash, 28 of its length, and its part in a patch.
type Mark uint64

const (
	// A hunk is its line above, the added lines, the removed ones and its line below. A missing neighbour has no length.
	aboveMark Mark = iota
	addedMark
	removedMark
	belowMark
	kindBits Mark = 3

	// secretBit says that only the hash's top byte is kept, which confirms no guess at the line.
	secretBit  Mark = 4
	secretDrop Mark = 0xffffff << 32

	lengthShift = 4
	hashShift   = 32
)

// digest is FNV-1a, which can be read after each byte.
type digest struct{ sum, length uint32 }

func newDigest() digest { return digest{sum: 2166136261} }

func (d digest) add(text string) digest {
	for i := range len(text) {
		d.sum = (d.sum ^ uint32(text[i])) * 16777619
	}
	d.length += uint32(len(text))
	return d
}

func (d digest) mark() Mark { return Mark(d.sum)<<hashShift | Mark(d.length<<lengthShift) }

func markOf(line Line, kind Mark) Mark { return newDigest().add(line.bare).mark() | kind }

func (m Mark) kind() Mark   { return m & kindBits }
func (m Mark) key() Mark    { return m &^ kindBits }
func (m Mark) length() int  { return int(uint32(m) >> lengthShift) }
func (m Mark) secret() Mark { return m&^secretDrop | secretBit }

func (m Mark) is(bare string) bool {
	if len(bare) != m.length() || bare == "" {
		return false
	}
	other := newDigest().add(bare).mark()
	return m.key() == other || m.key() == other.secret()
}

// Patch is what is kept of an edit.
type Patch []Mark

// Fingerprint makes the patch of some blocks. A line that mask would change counts as a secret.
func Fingerprint(blocks []Block, mask func(string) string) (patch Patch) {
	for _, block := range blocks {
		parts := [][]Line{aboveMark: {block.above}, addedMark: block.Added, removedMark: block.Removed, belowMark: {block.below}}
		secrets := map[string]bool{}
		if mask != nil {
			noteSecrets(secrets, slices.Concat(parts[aboveMark], block.Added, parts[belowMark]), mask)
			noteSecrets(secrets, slices.Concat(parts[aboveMark], block.Removed, parts[belowMark]), mask)
		}
		for kind, part := range parts {
			for _, line := range part {
				mark := markOf(line, Mark(kind))
				if secrets[line.raw] {
					mark = mark.secret()
				}
				patch = append(patch, mark)
			}
		}
	}
	return patch
}

// noteSecrets masks lines together, since a value may stand below its name.
func noteSecrets(secrets map[string]bool, some []Line, mask func(string) string) {
	texts := make([]string, len(some))
	for i, line := range some {
		texts[i] = strings.TrimRight(line.raw, "\r\n")
	}
	whole := strings.Join(texts, "\n")
	masked := mask(whole)
	if masked == whole {
		return
	}
	kept := map[string]bool{}
	for text := range strings.SplitSeq(masked, "\n") {
		kept[text] = true
	}
	for i, line := range some {
		if !kept[texts[i]] || mask(line.raw) != line.raw {
			secrets[line.raw] = true
		}
	}
}

// Bytes is the stored form.
func (p Patch) Bytes() []byte {
	data, _ := binary.Append([]byte{}, binary.LittleEndian, []Mark(p))
	return data
}

// PatchOf reads the stored form.
func PatchOf(data []byte) Patch {
	patch := make(Patch, len(data)/8)
	for i := range patch {
		patch[i] = Mark(binary.LittleEndian.Uint64(data[i*8:]))
	}
	return patch
}

// Changes leaves out the neighbours, of which two reports of one edit may know more or fewer.
func (p Patch) Changes() (changes Patch) {
	for _, mark := range p {
		if mark.kind() == addedMark || mark.kind() == removedMark {
			changes = append(changes, mark)
		}
	}
	return changes
}

// Added gives the places of the added lines.
func (p Patch) Added() (places []int) {
	for place, mark := range p {
		if mark.kind() == addedMark {
			places = append(places, place)
		}
	}
	return places
}

// Removals collects the lines that edits have removed.
type Removals map[Mark]bool

// Add takes in a patch's removed lines.
func (r Removals) Add(p Patch) {
	for _, mark := range p {
		if mark.kind() == removedMark {
			r[mark.key()] = true
		}
	}
}

// Undone gives the places of a patch's added lines that are among the removals.
func (r Removals) Undone(p Patch) map[int]bool {
	places := map[int]bool{}
	for place, mark := range p {
		if mark.kind() == addedMark && r[mark.key()] {
			places[place] = true
		}
	}
	return places
}

// hunk is the marks from start, which is the line above, to end, which is the line below.
type hunk struct{ start, end int }

func (p Patch) hunks() (all []hunk) {
	start := 0
	for place, mark := range p {
		if mark.kind() == belowMark {
			all, start = append(all, hunk{start, place}), place+1
		}
	}
	return all
}
