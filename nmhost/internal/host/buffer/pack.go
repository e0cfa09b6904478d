package buffer

import (
	"encoding/binary"
	"unsafe"

	"github.com/klauspost/compress/snappy"
)

// packEvery is how many items a tab gathers before they are packed. Reading one of them unpacks the texts of all.
const packEvery = 128

// Packer lets a Stream hold many similar values in little memory. Values that differ only in their seq and their text
// come to share one Item, and their texts are compressed together.
type Packer[T any] interface {
	// Split returns a value's text, and a comparable key that is equal for values that are otherwise the same.
	// A nil key keeps the value as it is.
	Split(value *T) (text string, key any)
	// Join gives a value a seq and a text. The text is empty where nobody reads it.
	Join(value *T, seq int64, text string)
}

// block holds the texts of neighbouring rows, compressed. Each follows the step from the seq before it, and its length.
// They are of one document and one site, so whatever clears or purges one of them lets go of the block.
type block struct{ data []byte }

// pack makes rows share their items, and returns by how much that changes their bytes.
func pack[T any](packer Packer[T], rows []row[T]) (change int) {
	for len(rows) > 0 {
		n := 1
		for n < len(rows) && rows[n].PageID == rows[0].PageID && rows[n].Site == rows[0].Site {
			n++
		}
		change += packBlock(packer, rows[:n])
		rows = rows[n:]
	}
	return change
}

func packBlock[T any](packer Packer[T], rows []row[T]) (change int) {
	var (
		texts          []byte
		lastSeq, count = int64(0), 0
		packed         = &block{}
		shared         = map[any]*Item[T]{}
		users          = map[*Item[T]]int{}
	)
	for i, r := range rows {
		if r.Important { // It may outlive its neighbours, and would keep their block.
			continue
		}
		text, key := packer.Split(&r.Value)
		if key == nil {
			continue
		}
		texts = binary.AppendUvarint(binary.AppendUvarint(texts, uint64(r.seq-lastSeq)), uint64(len(text)))
		texts, lastSeq = append(texts, text...), r.seq
		change -= r.Bytes
		if shared[key] == nil {
			shared[key], r.block, r.Bytes = r.Item, packed, max(0, r.Bytes-len(text))
			packer.Join(&r.Value, 0, "")
		}
		rows[i].Item = shared[key]
		users[shared[key]]++
		count++
	}
	packed.data = append([]byte(nil), snappy.Encode(nil, texts)...) // Encode leaves room for the worst case.
	for item, n := range users {
		// Each row bears its share of the item and of the block, rounded up.
		item.Bytes = int(unsafe.Sizeof(rows[0])) + (item.Bytes+n-1)/n + (len(packed.data)+count-1)/count
		change += n * item.Bytes
	}
	return change
}

// reader gives the values of rows, which it must be asked for in their order.
type reader[T any] struct {
	packer    Packer[T]
	withTexts bool

	item  *Item[T]
	value T
	// block is the one that was unpacked last, seq is that of its last text read, and next is where that ends.
	block *block
	seq   int64
	next  int
	// bytes is written over by each block, and texts is its copy, of which each text is a part.
	bytes []byte
	texts string
}

// read returns a value that holds until the next read.
func (r *reader[T]) read(at row[T]) *T {
	if at.block == nil {
		return &at.Value
	}
	if r.item != at.Item {
		r.item, r.value = at.Item, at.Value
	}
	text := ""
	if r.withTexts {
		text = r.text(at)
	}
	r.packer.Join(&r.value, at.seq, text)
	return &r.value
}

func (r *reader[T]) text(at row[T]) string {
	if r.block != at.block {
		r.bytes, _ = snappy.Decode(r.bytes[:cap(r.bytes)], at.block.data) // It fails only on what Encode did not write.
		r.block, r.seq, r.next, r.texts = at.block, 0, 0, string(r.bytes)
	}
	for {
		r.seq += int64(r.number())
		length := int(r.number())
		if r.next += length; r.seq >= at.seq {
			return r.texts[r.next-length : r.next]
		}
	}
}

func (r *reader[T]) number() uint64 {
	number, size := binary.Uvarint(r.bytes[r.next:])
	r.next += size
	return number
}
