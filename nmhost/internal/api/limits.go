package api

import "time"

// The limits of the contract. docs/reference.md is generated from them.
const (
	DefaultTimeout = 10 * time.Second
	// SetUpTime is what a call's conditions get on top of its timeout: once for their turn, and once to take hold.
	SetUpTime = 10 * time.Second
	// MaxTimeoutMs bounds timeoutMs and waitMs.
	MaxTimeoutMs = 120_000

	MaxCodeBytes    = 4 << 20
	MaxRequestBytes = 32 << 20
	MaxValueBytes   = 1 << 20
	MaxSavedBytes   = 32 << 20

	DefaultLimit = 100
	MaxLimit     = 300

	MaxEntryChars  = 2000
	EntriesPerTab  = 5000
	ErrorsPerTab   = 500
	MaxBufferBytes = 64 << 20

	RequestsPerTab = 1000
	// ExtraRequestsPerTab counts the older fetch, XHR and failed requests that a flood of modules cannot evict.
	ExtraRequestsPerTab = 500
	MaxBodyBytes        = 64 << 10
	MaxURLChars         = 4000

	// MaxReplyBytes bounds an MCP reply. Clients count bytes, and cut a longer one where they please.
	MaxReplyBytes = 20_000
)

// Millis converts a count of milliseconds.
func Millis(ms int) time.Duration { return time.Duration(ms) * time.Millisecond }
