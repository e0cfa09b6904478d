// Command nmhost is Tabwire's native-messaging host, MCP server and CLI.
package main

import (
	"os"
	"strings"

	"tabwire/nmhost/internal/cli"
	"tabwire/nmhost/internal/hostproc"
)

func main() {
	args := os.Args[1:]
	// A browser passes the calling extension's origin, and allows no arguments of ours.
	if len(args) > 0 && strings.HasPrefix(args[0], "chrome-extension://") {
		os.Exit(hostproc.Main())
	}
	os.Exit(cli.Main(args))
}
