// Package probe reads a probe's expressions, and tells the browser where a script has an original line and what its
// variables are called there. It keeps nothing.
package probe

import (
	"errors"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"tabwire/internal/errs"
	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/redact"
	"tabwire/nmhost/internal/wire"
)

var wordPattern = plaintext.Pattern(`[\w$]+`)

// RuleOf gives nil for an input that names no line. The browser would pass over a syntax error in silence.
func RuleOf(in *api.ProbeInput) (*wire.ProbeRule, error) {
	if in.At == "" {
		return nil, nil
	}
	rule := &wire.ProbeRule{At: in.At, Place: in.Place(), Log: in.Log, When: in.When, Uses: []string{}, Label: labelOf(in.Log)}
	for _, field := range [][2]string{{"log", in.Log}, {"when", in.When}} {
		uses, err := variablesOf(field[1])
		if syntax := (*parse.Error)(nil); errors.As(err, &syntax) {
			err = errors.New(syntax.Message)
		}
		if err != nil {
			return nil, errs.Errorf(errs.InvalidInput, "%s is not a JavaScript expression: %v", field[0], err).
				WithHint("Give one expression, without types or await. For several values, write {a, b}.")
		}
		rule.Uses = append(rule.Uses, uses...)
	}
	slices.Sort(rule.Uses)
	rule.Uses = slices.Compact(rule.Uses)
	return rule, nil
}

func variablesOf(expression string) (names []string, err error) {
	if expression == "" {
		return nil, nil
	}
	// Text that closes the brackets around it cannot close both kinds.
	for _, code := range []string{"()=>(" + expression + "\n)", "()=>[" + expression + "\n]"} {
		tree, err := js.Parse(parse.NewInputString(code), js.Options{})
		if err != nil {
			return nil, err
		}
		names = names[:0]
		for _, variable := range tree.Undeclared {
			names = append(names, string(variable.Name()))
		}
	}
	if slices.Contains(names, "await") {
		return nil, errors.New("a probe cannot wait")
	}
	return names, nil
}

// labelOf gives the name by which a value that stands alone is known to be a secret, or "".
func labelOf(expression string) string {
	if strings.HasPrefix(expression, "{") {
		return ""
	}
	words := wordPattern().FindAllString(expression, -1)
	if i := slices.IndexFunc(words, redact.NamesSecret); i >= 0 {
		return words[i]
	}
	return ""
}
