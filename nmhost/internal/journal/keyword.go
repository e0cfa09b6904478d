package journal

import (
	"slices"
	"strconv"
	"strings"
)

// walkFactor is about how many entries of an index can be read for the price of one lookup of a session.
const walkFactor = 8

// keywordListing serves a filter of keywords alone. SQLite would look up every match, once to sort and once to
// count; here the search index gives the count, and only a page's worth of sessions is read.
func (tx *Tx) keywordListing(expressions []string) (listing, error) {
	numbers, err := tx.matching(expressions[0])
	for i := 1; err == nil && i < len(expressions) && len(numbers) > 0; i++ {
		var others []int64
		others, err = tx.matching(expressions[i])
		numbers = slices.DeleteFunc(numbers, func(number int64) bool { return !holds(others, number) })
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
			return Column[string](tx, `SELECT id FROM sessions WHERE number IN (SELECT value FROM json_each(?))`+newestFirst+` LIMIT ? OFFSET ?`,
				jsonList(candidates), limit, offset)
		},
	}, err
}

// matching gives the numbers of the sessions that match, in order. They come as one text, since a row each
// would cost more than the search.
func (tx *Tx) matching(expression string) (numbers []int64, err error) {
	list, err := One[string](tx, `SELECT coalesce(group_concat(rowid >> 32, ' '), '') FROM search WHERE search MATCH ?`, expression)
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
		recent, err := Column[int64](tx, `SELECT number FROM sessions`+newestFirst+` LIMIT ?`, stretch)
		if recent = slices.DeleteFunc(recent, func(number int64) bool { return !holds(numbers, number) }); len(recent) >= want || err != nil {
			return recent, err
		}
	}
	return numbers, nil
}

func holds(sorted []int64, number int64) bool {
	_, found := slices.BinarySearch(sorted, number)
	return found
}
