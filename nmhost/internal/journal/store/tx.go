package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"

	"github.com/ncruces/go-sqlite3"
)

// Tx is one transaction. It ends with the function that was given it.
type Tx struct {
	ctx        context.Context
	sql        *sql.Tx
	statements map[string]*sql.Stmt
	// replaying is set while a change from the spool is applied, whose author can no longer be told of a mistake.
	replaying bool
}

// Write runs do in one write transaction, after whatever waits in the spool. It fails with ErrBusy when it
// can't get in. It masks nothing: text from outside goes through Submit.
func (s *Store) Write(ctx context.Context, do func(*Tx) error) error {
	var settle func()
	err := s.transact(ctx, false, func(tx *Tx, guard Guard) (err error) {
		if settle, err = s.spool(guard).replay(tx); err != nil {
			return err
		}
		return do(tx)
	})
	if err == nil {
		settle()
	}
	return err
}

// Read runs do on one snapshot, which includes the spool unless another program holds the journal.
func (s *Store) Read(ctx context.Context, do func(*Tx) error) error {
	if len(s.spool(Guard{}).waiting()) > 0 {
		// What keeps the spool out must not keep a reader from the rest. Check reports it.
		_ = s.Write(ctx, func(*Tx) error { return nil })
	}
	return s.transact(ctx, true, func(tx *Tx, _ Guard) error { return do(tx) })
}

// read is Read for a function with a result.
func read[T any](ctx context.Context, s *Store, do func(*Tx) (T, error)) (result T, err error) {
	err = s.Read(ctx, func(tx *Tx) (err error) {
		result, err = do(tx)
		return err
	})
	return result, err
}

func (s *Store) transact(ctx context.Context, readOnly bool, do func(*Tx, Guard) error) (err error) {
	db, guard, err := s.open(ctx)
	if readOnly && errors.Is(err, ErrStorage) {
		if reader, refused := s.file(guard).connectToRead(s.options.Wait); refused == nil {
			defer reader.Close()
			db, err = reader, nil
		}
	}
	if err != nil {
		return err
	}
	defer func() { err = s.file(guard).explain(err) }()
	inner, err := db.BeginTx(ctx, &sql.TxOptions{ReadOnly: readOnly})
	if err != nil {
		return err
	}
	defer func() { _ = inner.Rollback() }()
	tx := &Tx{ctx: ctx, sql: inner, statements: map[string]*sql.Stmt{}}
	// A newer nmhost may have upgraded the file since this one opened it.
	version, err := queryOne[int](tx, `PRAGMA user_version`)
	if err == nil {
		err = refuseNewer(s.Path(), version)
	}
	if err == nil {
		err = do(tx, guard)
	}
	if err != nil {
		return err
	}
	if err = inner.Commit(); errors.Is(err, sqlite3.IOERR) && !readOnly {
		return inDoubt(s.Path(), err)
	}
	return err
}

func (tx *Tx) prepare(query string) (statement *sql.Stmt, err error) {
	if statement = tx.statements[query]; statement == nil {
		if statement, err = tx.sql.PrepareContext(tx.ctx, query); err == nil {
			tx.statements[query] = statement
		}
	}
	return statement, err
}

// exec runs one statement.
func (tx *Tx) exec(query string, args ...any) error {
	_, err := tx.execCounting(query, args...)
	return err
}

// execCounting runs one statement and counts the rows that it changed.
func (tx *Tx) execCounting(query string, args ...any) (int64, error) {
	statement, err := tx.prepare(query)
	if err != nil {
		return 0, err
	}
	result, err := statement.ExecContext(tx.ctx, args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// queryRows reads a query's rows, each into the fields that columns points at.
func queryRows[T any](tx *Tx, columns func(*T) []any, query string, args ...any) ([]T, error) {
	statement, err := tx.prepare(query)
	if err != nil {
		return nil, err
	}
	rows, err := statement.QueryContext(tx.ctx, args...)
	if err != nil {
		return nil, err
	}
	all := []T{}
	for err == nil && rows.Next() {
		var row T
		err = rows.Scan(columns(&row)...)
		all = append(all, row)
	}
	return all, errors.Join(err, rows.Err(), rows.Close())
}

// queryColumn reads a query of one column.
func queryColumn[T any](tx *Tx, query string, args ...any) ([]T, error) {
	return queryRows(tx, func(value *T) []any { return []any{value} }, query, args...)
}

// queryOne reads a query of one value, and gives the zero value when there is no row.
func queryOne[T any](tx *Tx, query string, args ...any) (value T, err error) {
	values, err := queryColumn[T](tx, query, args...)
	if len(values) > 0 {
		value = values[0]
	}
	return value, err
}

// jsonList passes a list to SQL, which reads it with json_each.
func jsonList[T string | int64](items []T) string { return jsonOf(append([]T{}, items...)) }

// jsonColumn reads a column of JSON into a value.
type jsonColumn struct{ into any }

func (c jsonColumn) Scan(value any) error {
	if text, _ := value.(string); text != "" {
		return json.Unmarshal([]byte(text), c.into)
	}
	return nil
}

func jsonOf(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}
