// Package listener finds the processes that listen on a TCP port of this machine.
package listener

// Process is one that listens. Its fields are empty if the system does not show them, as of another user's.
type Process struct {
	// Folder is its working directory, and Command its program and arguments.
	Folder  string
	Command []string
}
