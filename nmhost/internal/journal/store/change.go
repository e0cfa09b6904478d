package store

import (
	"cmp"
	"context"
	"errors"
	"reflect"

	"tabwire/internal/errs"
)

// Change is a write as data, so that it can wait in the spool: a pointer to a struct that survives JSON.
type Change interface {
	// Prepare checks the change, masks its text and fixes its times. It runs once, before anything is on disk.
	Prepare(*Cleaner) error
	// Apply runs the statements, now or at a replay.
	Apply(*Tx) error
}

// changeTypes maps the names in spool files to types. A name outlasts releases, since a spool may.
var changeTypes = map[string]reflect.Type{
	"copy":   reflect.TypeFor[Copy](),
	"entry":  reflect.TypeFor[Entry](),
	"join":   reflect.TypeFor[Join](),
	"record": reflect.TypeFor[Record](),
	"replay": reflect.TypeFor[Replay](),
	"shared": reflect.TypeFor[Shared](),
}

// Submit is Apply for a writer that can't try again. If another program holds the journal for too long, the changes
// go to the spool, and the next use applies them. Either way they are safe once Submit returns without an error.
func (s *Store) Submit(ctx context.Context, changes ...Change) (spooled bool, err error) {
	if err = s.Apply(ctx, changes...); !errors.Is(err, ErrBusy) {
		return false, err
	}
	guard, err := s.guard(ctx)
	if err == nil {
		err = s.resolveEntries(ctx, changes)
	}
	if err == nil {
		err = s.spool(guard).add(changes)
	}
	return err == nil, err
}

// resolveEntries makes ids whole while their author is there to be told. A writer keeps no reader out.
func (s *Store) resolveEntries(ctx context.Context, changes []Change) error {
	for _, change := range changes {
		if entry, ok := change.(*Entry); ok && entry.MustExist {
			err := s.transact(ctx, true, func(tx *Tx, _ Guard) error { return entry.resolve(tx) })
			if err != nil && !errors.Is(err, ErrBusy) {
				return err
			}
		}
	}
	return nil
}

// Apply checks and masks the changes, and applies them in one transaction.
func (s *Store) Apply(ctx context.Context, changes ...Change) error {
	guard, err := s.guard(ctx)
	if err != nil {
		return err
	}
	for _, change := range changes {
		cleaner := &Cleaner{masker: guard.Masker}
		prepared := change.Prepare(cleaner)
		if err := cmp.Or(cleaner.err, prepared); err != nil {
			return failure{ErrRefused, errs.From(err)}
		}
		if entry, ok := change.(*Entry); ok {
			if err := s.fingerprint(ctx, entry, guard.Masker.Text); err != nil {
				return err
			}
		}
	}
	return s.Write(ctx, func(tx *Tx) error { return applyAll(tx, changes) })
}

func applyAll(tx *Tx, changes []Change) error {
	for _, change := range changes {
		if err := change.Apply(tx); err != nil {
			return err
		}
	}
	return nil
}
