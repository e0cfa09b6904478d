package journal

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"tabwire/internal/address"
	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/config/access"
	"tabwire/nmhost/internal/journal/git"
	"tabwire/nmhost/internal/journal/listener"
	"tabwire/nmhost/internal/journal/store"
)

// This file finds out which checkout's code is at an address, so that no verdict is credited to another's.

var (
	// tunnel matches the programs whose port is another machine's, wherever they were started.
	tunnel = plaintext.Pattern(`^(?:ssh|kubectl|socat)$`)
	// installed matches a tool's path. It may lie in a checkout that it does not serve, as nvm's and Homebrew's do.
	installed = plaintext.Pattern(`/(?:\.?bin|node_modules)/`)
)

// serving gives the checkout that serves an address, or none if that is in doubt. Many servers show no checkout, as a
// container or nginx does. One of those is taken for the user's own if it is at the address where they met the bug.
func (r Repository) serving(ctx context.Context, page string, metThere bool) store.Worktree {
	parts := address.Split(page)
	if strings.EqualFold(parts.Scheme, "file") {
		path, _ := url.PathUnescape(parts.Path)
		if filepath.VolumeName(strings.TrimPrefix(path, "/")) != "" {
			path = path[1:]
		}
		worktree, _ := store.Locate(filepath.FromSlash(path))
		return worktree
	}
	origin, err := url.Parse(parts.Origin())
	if err != nil || !(access.Policy{}).Allows(page) {
		return store.Worktree{}
	}
	port, _ := strconv.Atoi(cmp.Or(origin.Port(), map[string]string{"http": "80", "https": "443"}[origin.Scheme]))
	var checkouts []store.Worktree
	for _, process := range listener.On(ctx, port) {
		if len(process.Command) > 0 && tunnel().MatchString(filepath.Base(process.Command[0])) {
			metThere = false
		} else {
			checkouts = append(checkouts, checkoutsOf(process)...)
		}
	}
	checkouts = slices.DeleteFunc(slices.Compact(checkouts), func(checkout store.Worktree) bool { return !r.sharesHistory(ctx, checkout) })
	switch checkouts = slices.Compact(checkouts); {
	case len(checkouts) > 1: // Two servers can share a port, one on IPv4 and one on IPv6.
	case len(checkouts) == 1:
		return checkouts[0]
	case metThere || r.isClaimed(port):
		return r.Worktree
	}
	return store.Worktree{}
}

// sharesHistory tells a clone from another project, such as a gateway's or a tool's, which says nothing of the page's code.
func (r Repository) sharesHistory(ctx context.Context, other store.Worktree) bool {
	if other.GitDir == r.GitDir {
		return true
	}
	own, theirs := git.Repository{Worktree: r.Worktree}, git.Repository{Worktree: other}
	// A shallow clone's root is a later commit, which only the other one has too.
	holdsRoot := func(holder, of git.Repository) bool {
		roots, _ := of.List(ctx, []string{"--max-parents=0"}, "HEAD")
		return slices.ContainsFunc(roots, func(root string) bool {
			found, _ := holder.List(ctx, []string{"--no-walk", "--missing=allow-any"}, root) // A partial clone must not fetch it.
			return len(found) > 0
		})
	}
	return holdsRoot(own, theirs) || holdsRoot(theirs, own)
}

// checkoutsOf lists the checkout that a process runs in, if any, and those that its arguments name, as in `vite ../other`.
func checkoutsOf(process listener.Process) (checkouts []store.Worktree) {
	if process.Folder == "" {
		return nil
	}
	if own, found := store.Locate(process.Folder); found {
		checkouts = append(checkouts, own)
	}
	for _, path := range process.Command[min(1, len(process.Command)):] {
		if path = path[strings.IndexByte(path, '=')+1:]; !filepath.IsAbs(path) {
			path = filepath.Join(process.Folder, path)
		}
		_, err := os.Stat(path)
		if named, found := store.Locate(path); found && err == nil && !installed().MatchString(path) {
			checkouts = append(checkouts, named)
		}
	}
	return checkouts
}

// claim is the lock by which `nmhost dev` says that a port serves its checkout. It ends with that process.
func (r Repository) claim(port int) *flock.Flock {
	return flock.New(filepath.Join(r.service.home.Servers(), fmt.Sprintf("%d-%.8x", port, sha256.Sum256([]byte(r.Root)))), flock.SetFlag(os.O_CREATE|os.O_RDWR))
}

func (r Repository) isClaimed(port int) bool {
	lock := r.claim(port)
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free && err == nil
}

// Serving returns what a dev server calls with its ports, to say that they serve the caller's checkout. That counts
// where the listening process shows none, as in a container.
func (s *Service) Serving() func(ports []int) {
	claims := map[int]*flock.Flock{}
	repository, err := s.Repository("")
	return func(ports []int) {
		for port, claim := range claims {
			if !slices.Contains(ports, port) { // A guess that the server's output has since corrected.
				_ = claim.Close()
				delete(claims, port)
			}
		}
		for _, port := range ports {
			if claims[port] == nil && err == nil && repository.IsOn() && os.MkdirAll(s.home.Servers(), 0o700) == nil {
				claims[port] = repository.claim(port)
			}
			if claims[port] != nil {
				_, _ = claims[port].TryLock() // If it fails, the next call tries again.
			}
		}
	}
}
