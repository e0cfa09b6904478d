package repro

import (
	"net"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"

	"tabwire/internal/errs"
	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/config/access"
)

// addressParts splits an address into its origin, its host with the port, and the rest. net/url would refuse
// paths that browsers take.
var addressParts = plaintext.Pattern(`(?s)^(\w+://([^/?#]*))(.*)$`)

func split(address string) (origin, host, rest string) {
	if parts := addressParts().FindStringSubmatch(address); parts != nil {
		return parts[1], parts[2], parts[3]
	}
	return "", "", address
}

func pathOf(address string) string {
	_, _, rest := split(address)
	if end := strings.IndexAny(rest, "?#"); end >= 0 {
		rest = rest[:end]
	}
	return strings.TrimSuffix(rest, "/")
}

// At returns the file as it reads for a server at another address.
func (f File) At(base string) (*File, error) {
	if base == "" {
		return &f, nil
	}
	base, err := webAddress("the base URL", base)
	if err != nil {
		return nil, errs.From(err).WithHint("Write it like http://localhost:4000.")
	}
	oldOrigin, oldHost, rest := split(f.URL)
	origin, host, _ := split(base)
	if folder := pathOf(base); !strings.HasPrefix(pathOf(f.URL)+"/", folder+"/") {
		rest = folder + rest
	}
	f.URL = origin + rest
	move := func(part string) string {
		if after, ok := strings.CutPrefix(part, oldOrigin); ok && (after == "" || after[0] == '/') {
			return origin + after
		}
		if after, ok := strings.CutPrefix(part, oldHost+"/"); ok && oldHost != "" {
			return host + "/" + after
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
	origin, _, _ := split(f.URL)
	if own, err := url.Parse(origin); err == nil && own.Host != "" && isLocal(f.URL) {
		return own.Scheme + "://" + net.JoinHostPort(own.Hostname(), strconv.Itoa(port))
	}
	return "http://localhost:" + strconv.Itoa(port)
}
