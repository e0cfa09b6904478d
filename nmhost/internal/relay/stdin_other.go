//go:build !unix

package relay

import "os"

func pollableStdin() (*os.File, bool) { return nil, false }
