// Package probe reads a probe's expressions, and tells the browser where a script has an original line and what its
// variables are called there. It keeps nothing.
package probe

import (
	"errors"
	"slices"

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
	rule := &wire.ProbeRule{At: in.At, Place: in.Place(), Log: in.Log, When: in.When, Uses: []string{}}
	log, err := parseField("log", in.Log)
	if err != nil {
		return nil, err
	}
	when, err := parseField("when", in.When)
	if err != nil {
		return nil, err
	}
	if test, ok := when.root.(*js.BinaryExpr); ok && test.Op == js.EqToken {
		return nil, errs.Errorf(errs.InvalidInput, "when assigns a value, which would change the page").WithHint("Compare with ===.")
	}
	// As the arguments of console.log, a list means all of its values. To JavaScript it means the last.
	if _, isList := log.root.(*js.CommaExpr); isList {
		rule.Log = "[" + in.Log + "\n]"
	}
	if _, hasNames := log.root.(*js.ObjectExpr); !hasNames {
		rule.Label = labelOf(in.Log)
	}
	rule.Uses = append(rule.Uses, slices.Concat(log.uses, when.uses)...)
	slices.Sort(rule.Uses)
	rule.Uses = slices.Compact(rule.Uses)
	return rule, nil
}

type expression struct {
	root js.IExpr
	// uses are the variables that it does not declare itself.
	uses []string
}

func parseField(field, text string) (expression, error) {
	parsed, err := parseExpression(text)
	if syntax := (*parse.Error)(nil); errors.As(err, &syntax) {
		err = errors.New(syntax.Message)
	}
	if err != nil {
		return parsed, errs.Errorf(errs.InvalidInput, "%s is not a JavaScript expression: %v", field, err).
			WithHint("Give one expression, without types or await. For several values, write {a, b}.")
	}
	return parsed, nil
}

func parseExpression(text string) (parsed expression, err error) {
	if text == "" {
		return parsed, nil
	}
	// Text that closes the brackets around it cannot close both kinds.
	var tree *js.AST
	for _, code := range []string{"()=>[" + text + "\n]", "()=>(" + text + "\n)"} {
		if tree, err = js.Parse(parse.NewInputString(code), js.Options{}); err != nil {
			return parsed, err
		}
	}
	for _, variable := range tree.Undeclared {
		parsed.uses = append(parsed.uses, string(variable.Name()))
	}
	if slices.Contains(parsed.uses, "await") {
		return parsed, errors.New("a probe cannot wait")
	}
	js.Walk(&parsed, tree)
	return parsed, nil
}

// Enter finds the root, which is inside the first parentheses.
func (e *expression) Enter(node js.INode) js.IVisitor {
	if group, ok := node.(*js.GroupExpr); ok && e.root == nil {
		e.root = group.X
	}
	return e
}

// Exit completes js.IVisitor.
func (*expression) Exit(js.INode) {}

// labelOf gives the name by which a value that stands alone is known to be a secret, or "".
func labelOf(text string) string {
	words := wordPattern().FindAllString(text, -1)
	if i := slices.IndexFunc(words, redact.NamesSecret); i >= 0 {
		return words[i]
	}
	return ""
}
