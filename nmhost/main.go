// Command nmhost is Tabwire's native-messaging host, MCP server and CLI.
package main

import (
	"os"

	"tabwire/install"
	"tabwire/nmhost/internal/cli"
	"tabwire/nmhost/internal/hostproc"
)

func main() {
	args := os.Args[1:]
	// A browser allows no arguments of ours.
	if install.StartedByBrowser(args) {
		os.Exit(hostproc.Main())
	}
	os.Exit(cli.Main(args))
}
