package agent

import (
	"net/url"
	"slices"
	"strings"

	"tabwire/nmhost/internal/api"
)

const (
	hiddenText = "[password]"
	// minSecretBytes keeps a password of "a" from blotting out every word.
	minSecretBytes = 4
)

// secrets are the passwords that a task has typed, in each spelling that they may come back in.
type secrets []string

func (s *secrets) add(password string) {
	// A password of "password" gives nothing away, and would be masked again inside its own mask.
	if len(password) < minSecretBytes || strings.Contains(hiddenText, password) {
		return
	}
	inJSON, _ := api.Marshal(password)
	*s = append(*s, password, string(inJSON[1:len(inJSON)-1]), url.QueryEscape(password))
	slices.SortFunc(*s, func(a, b string) int { return len(b) - len(a) })
}

func (s secrets) mask(text string) string {
	for _, secret := range s {
		text = strings.ReplaceAll(text, secret, hiddenText)
	}
	return text
}

// maskSteps covers earlier steps too, since a model mentions a password before it types it.
func (s secrets) maskSteps(steps []api.TaskStep) []api.TaskStep {
	masked := append([]api.TaskStep{}, steps...)
	for i := range masked {
		step := &masked[i]
		for _, text := range []*string{&step.Evaluation, &step.Memory, &step.Goal, &step.Arguments, &step.Result} {
			*text = s.mask(*text)
		}
	}
	return masked
}
