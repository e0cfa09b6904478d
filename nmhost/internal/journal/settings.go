package journal

import (
	"context"
	"encoding/hex"
	"os"
	"strings"
	"time"

	"golang.org/x/crypto/argon2"

	"tabwire/nmhost/internal/home"
)

// KeyVariable holds the journal's key. It is no setting, so that it never lands in a file.
const KeyVariable = "TABWIRE_JOURNAL_KEY"

const keyBytes = 32

// InHome returns the journal of a home, guarded as the settings say at its first use. A wait of 0 is the default.
func InHome(dir home.Dir, wait time.Duration) *Store {
	return New(Options{Path: dir.Journal(), Wait: wait, Guard: func(context.Context) (Guard, error) {
		return Guard{Key: DeriveKey(os.Getenv(KeyVariable))}, nil
	}})
}

// DeriveKey takes 64 hex digits as they are, and stretches any other secret. An empty one gives no key.
// The salt is fixed, because an encrypted file has no plain header to hold one.
func DeriveKey(secret string) []byte {
	if secret = strings.TrimSpace(secret); secret == "" {
		return nil
	}
	if key, err := hex.DecodeString(secret); err == nil && len(key) == keyBytes {
		return key
	}
	return argon2.IDKey([]byte(secret), []byte("tabwire journal"), 3, 64<<10, 4, keyBytes)
}
