package agent

import (
	"testing"

	"tabwire/nmhost/internal/redact"
)

func TestSecretsInATaskAreKnownBeforeTheyAreTyped(t *testing.T) {
	for task, want := range map[string]string{
		"my password is swordfish, sign in":               "my password is [password], sign in",
		`Sign in. The secret word is "open sesame".`:      `Sign in. The secret word is "[password]".`,
		"Log in with username ann and password swordfish": "Log in with username ann and password [password]",
		"log in as ann@shop.test / swordfish":             "log in as ann@shop.test / [password]",
		"My password is correct horse battery staple.":    "My password is [password].",
		"My password is not working":                      "My password is not working",
		"Sign in using ann/hunter22":                      "Sign in using ann/[password]",
		"用hunter22登录":                                     "用[password]登录",
		"Check the email and password fields":             "Check the email and password fields",
		"Open order A1234B and use the coupon SAVE10":     "Open order A1234B and use the coupon SAVE10",
	} {
		var c confided
		if c.readTask(task, &redact.Masker{}, false); c.mask(task) != want {
			t.Errorf("%s became %s", task, c.mask(task))
		}
	}
}

func TestAnAnswerIsSecretByItsQuestionItsPageOrItsLook(t *testing.T) {
	for _, each := range []struct {
		question, answer string
		onSignInPage     bool
		repeated, want   string
	}{
		{"What is your password?", "open sesame", false, "Use open sesame", "Use [password]"},
		{"What is the password for ann?", "it is swordfish", false, "Got swordfish", "Got [password]"},
		{"Wie lautet es?", "sonnenblume", true, "Got sonnenblume", "Got [password]"},
		{"Anything else?", "try Tr0ub4dor", false, "try Tr0ub4dor", "try [password]"},
		{"Which code did you get?", "482913", false, "Got 482913", "Got [password]"},
		{"Your password?", "swordfish", false, "It was swordf…", "It was [password]…"},
		{"Which colour?", "blue", false, "Chose blue", "Chose blue"},
		{"Shall I sign in?", "okay", true, "It is okay", "It is okay"},
	} {
		var c confided
		c.readAnswer(each.question, each.answer, &redact.Masker{}, each.onSignInPage)
		if got := c.maskCut(each.repeated); got != each.want {
			t.Errorf("after %q, %q became %q", each.question, each.repeated, got)
		}
	}
}

func TestWhatAPageShowsIsNoSecretUnlessItWasNamedOne(t *testing.T) {
	var c confided
	c.readTask("Sign in as ann1990, my password is swordfish", &redact.Masker{}, true)
	c.clear(`[1] textbox "Name" value="ann1990"` + "\nGrilled swordfish")
	if got := c.mask("ann1990 swordfish"); got != "ann1990 [password]" {
		t.Error(got)
	}
}
