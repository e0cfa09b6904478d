package repro

import (
	"net"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"

	"tabwire/internal/address"
	"tabwire/internal/errs"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/config/access"
)

func pathOf(page string) string { return strings.TrimSuffix(address.Split(page).Path, "/") }

// At returns the file as it reads for a server at another address.
func (f File) At(base string) (*File, error) {
	if base == "" {
		return &f, nil
	}
	base, err := webAddress("the base URL", base)
	if err != nil {
		return nil, errs.From(err).WithHint("Write it like http://localhost:4000.")
	}
	old, server := address.Split(f.URL), address.Split(base)
	origin, rest := server.Origin(), old.Rest()
	if folder := pathOf(base); !strings.HasPrefix(pathOf(f.URL)+"/", folder+"/") {
		rest = folder + rest
	}
	f.URL, f.moved = origin+rest, f.moved || origin != old.Origin()
	move := func(part string) string {
		if after, ok := strings.CutPrefix(part, old.Origin()); ok && (after == "" || after[0] == '/') {
			return origin + after
		}
		if after, ok := strings.CutPrefix(part, old.Host+"/"); ok && old.Host != "" {
			return server.Host + "/" + after
		}
		return part
	}
	f.Steps, f.Expect, f.Mocks = slices.Clone(f.Steps), slices.Clone(f.Expect), slices.Clone(f.Mocks)
	for _, steps := range [][]api.Step{f.Steps, f.Expect} {
		for i := range steps {
			steps[i].URL = move(steps[i].URL)
		}
	}
	for i := range f.Mocks {
		f.Mocks[i].Match = move(f.Mocks[i].Match)
	}
	return &f, nil
}

// isLocal reports whether an address is on a site that is open without asking, or a file.
func isLocal(address string) bool {
	return access.Policy{}.Allows(address) || strings.HasPrefix(strings.ToLower(address), "file:")
}

// Secrets names the variables that a repro reads, each once.
func Secrets(repro api.Repro) (names []string) {
	texts := []string{repro.URL}
	for _, step := range slices.Concat(repro.Steps, repro.Expect) {
		if step.Text != nil {
			texts = append(texts, *step.Text)
		}
	}
	for _, found := range api.SecretReference().FindAllStringSubmatch(strings.Join(texts, "\n"), -1) {
		if !slices.Contains(names, found[1]) {
			names = append(names, found[1])
		}
	}
	return names
}

// secrets swaps references and their values.
type secrets struct{ reveal, conceal *strings.Replacer }

func readSecrets(repro api.Repro) (found secrets, unset []string) {
	var pairs []string
	for _, name := range Secrets(repro) {
		if value := os.Getenv(name); value != "" {
			pairs = append(pairs, "${"+name+"}", value)
		} else {
			unset = append(unset, name)
		}
	}
	found.reveal = strings.NewReplacer(pairs...)
	pairs = slices.Clone(pairs)
	slices.Reverse(pairs)
	found.conceal = strings.NewReplacer(pairs...)
	return found, unset
}

// OnPort gives the base URL of a server on this machine. It keeps a local host's name, which its cookies go by.
func (f File) OnPort(port int) string {
	if own, err := url.Parse(address.Split(f.URL).Origin()); err == nil && own.Host != "" && isLocal(f.URL) {
		return own.Scheme + "://" + net.JoinHostPort(own.Hostname(), strconv.Itoa(port))
	}
	return "http://localhost:" + strconv.Itoa(port)
}
