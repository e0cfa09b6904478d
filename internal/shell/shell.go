// Package shell spells text for a POSIX shell.
package shell

import "strings"

// Quote makes text one word in which no character is special.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
