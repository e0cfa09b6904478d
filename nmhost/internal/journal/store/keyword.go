package store

import (
	"slices"
	"strconv"
	"strings"
)

// walkFactor is about how many entries of an index can be read for the price of one lookup of a session.
const walkFactor = 8

// keywordListing serves a filter that has keywords. SQLite would look up every match, once to sort and once to
// count; here the search index gives the count, and only a page's worth of sessions is read.
func (tx *Tx) keywordListing(where *conditions) (listing, error) {
	numbers, err := tx.matching(where.terms[0])
	for i := 1; err == nil && i < len(where.terms) && len(numbers) > 0; i++ {
		var others []int64
		others, err = tx.matching(where.terms[i])
		numbers = common(numbers, others)
	}
	if err == nil && len(where.clauses) > 0 && len(numbers) > 0 {
		numbers, err = tx.meeting(where, numbers)
	}
	return listing{
		count: func() (int, error) { return len(numbers), nil },
		keys: func(limit, offset int) ([]string, error) {
			if offset >= len(numbers) {
				return nil, nil
			}
			candidates, err := tx.newest(numbers, offset+limit)
			if err != nil {
				return nil, err
			}
			return queryColumn[string](tx, `SELECT id FROM sessions WHERE number IN (SELECT value FROM json_each(?))`+newestFirst+` LIMIT ? OFFSET ?`,
				jsonList(candidates), limit, offset)
		},
	}, err
}

func (tx *Tx) matching(term searchTerm) ([]int64, error) {
	query, args := term.sessions()
	return tx.numbers(` FROM (`+query+`)`, args...)
}

// meeting keeps the sessions that meet the clauses. It looks a few of them up, and for many reads an index through.
func (tx *Tx) meeting(where *conditions, numbers []int64) ([]int64, error) {
	all, err := queryOne[int](tx, `SELECT max(number) FROM sessions`)
	if err != nil {
		return nil, err
	}
	if len(numbers)*walkFactor < all {
		// NOT INDEXED leaves SQLite the lookup by number alone.
		return tx.numbers(` FROM sessions NOT INDEXED WHERE number IN (SELECT value FROM json_each(?)) AND `+strings.Join(where.lookups, " AND "),
			append([]any{jsonList(numbers)}, where.args...)...)
	}
	others, err := tx.numbers(where.from(), where.args...)
	return common(numbers, others), err
}

// numbers reads sessions' numbers, and sorts them. They come as one text, since a row each would cost more than
// the search.
func (tx *Tx) numbers(from string, args ...any) (numbers []int64, err error) {
	list, err := queryOne[string](tx, `SELECT coalesce(group_concat(number, ' '), '')`+from, args...)
	for field := range strings.FieldsSeq(list) {
		number, _ := strconv.ParseInt(field, 10, 64)
		numbers = append(numbers, number)
	}
	slices.Sort(numbers)
	return slices.Compact(numbers), err
}

// newest narrows numbers to some that include the newest want of them, by walking back in time. It gives up,
// and returns them all, where looking each one up is cheaper.
func (tx *Tx) newest(numbers []int64, want int) ([]int64, error) {
	for stretch := want; stretch < len(numbers)*walkFactor && want < len(numbers); stretch *= 4 {
		recent, err := tx.numbers(` FROM (SELECT number FROM sessions`+newestFirst+` LIMIT ?)`, stretch)
		if recent = common(recent, numbers); len(recent) >= want || err != nil {
			return recent, err
		}
	}
	return numbers, nil
}

// common keeps those of a sorted list that are in another.
func common(numbers, others []int64) []int64 {
	return slices.DeleteFunc(numbers, func(number int64) bool {
		_, found := slices.BinarySearch(others, number)
		return !found
	})
}
