package binding_test

import (
	"testing"

	"tabwire/nmhost/internal/journal"
)

func TestEachCommitOfASessionGetsItsOwnSummary(t *testing.T) {
	p := newProject(t)
	for _, name := range []string{"cart", "tax"} {
		p.submit(journal.Entry{SessionID: "work", Prompt: "Build a shop", Task: "Added the " + name, Files: []string{name}})
		p.sh(`save ` + name + ` ` + name)
	}
	p.sh(`git init -q --bare ../remote && git remote add origin ../remote && git push -q origin main && nmhost journal push HEAD~1 --yes && nmhost journal push --yes`)
	mate := newUser(t, "mate")
	mate.sh(`git clone -q '` + p.user + `/remote' . && nmhost journal pull`)
	for _, user := range []project{p, mate} {
		user.says(`nmhost why cart:1`, "Added the cart")
		user.says(`nmhost why tax:1`, "Added the tax")
	}
}
