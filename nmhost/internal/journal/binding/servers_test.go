package binding_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"tabwire/nmhost/internal/config/home"
	"tabwire/nmhost/internal/journal"
	"tabwire/nmhost/internal/journal/store"
)

// listen is a server that prints its address, and ends with its input.
func listen() {
	server, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	fmt.Printf("http://%s\n", server.Addr())
	_, _ = io.Copy(io.Discard, os.Stdin)
	_ = server.Close()
	os.Exit(0)
}

// serve runs a script that ends in such a server.
func (p project) serve(script string) (page string, stop func()) {
	command := p.command(script)
	input, _ := command.StdinPipe()
	output, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		p.Fatal(err)
	}
	stop = sync.OnceFunc(func() { _, _ = input.Close(), command.Wait() })
	p.Cleanup(stop)
	page, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		p.Fatal(script, err)
	}
	return strings.TrimSpace(page), stop
}

const (
	atHead    = "failed at bug, passes at HEAD"
	atUnknown = "failed at bug, passes on a server whose code is unknown"
)

func TestAPassBelongsToTheCheckoutThatServedIt(t *testing.T) {
	const worktree, clone = `git worktree add -q -b side .trees/side bug; `, `git clone -q . ../other; `
	const gateway = `git init -q ../gateway; cd ../gateway; git commit -q --allow-empty -m gateway; nmhost listen`
	for name, c := range map[string]struct{ script, want, remark string }{
		"this one":                                    {`nmhost listen`, atHead, ""},
		"a folder of this one":                        {`cd repros; nmhost listen ../cart.js`, atHead, ""},
		"with an installed tool":                      {`git init -q ../nvm; mkdir ../nvm/bin; touch ../nvm/bin/serve; nmhost listen ../nvm/bin/serve`, atHead, ""},
		"another worktree":                            {worktree + `cd .trees/side; save fix cart.js; git tag fix; nmhost listen`, "failed at bug, passes at fix", "side, so this says nothing"},
		"another clone":                               {clone + `cd ../other; nmhost listen`, atUnknown, "other, so this says nothing"},
		"a clone in an argument":                      {clone + `nmhost listen --root=../other`, atUnknown, "names no commit"},
		"a shallow clone":                             {`git clone -q --depth 1 "file://$PWD" ../other; cd ../other; nmhost listen`, atUnknown, "other, so this says nothing"},
		"no checkout":                                 {`cd ..; nmhost listen`, atHead, ""},
		"another project":                             {gateway, atHead, ""},
		"no checkout, at another address":             {`cd ..; nmhost listen`, atUnknown, "names no commit"},
		"another project, at another address":         {gateway, atUnknown, "names no commit"},
		"this one in an argument, at another address": {`own=$PWD; cd ..; nmhost listen "$own"`, atHead, ""},
		"a tunnel":                                    {`ln -s "$HOME/nmhost" ../ssh; ../ssh listen`, atUnknown, "names no commit"},
		"a clone, through dev":                        {clone + `nmhost dev -- sh -c 'cd ../other; ../nmhost listen'`, atUnknown, "other, so this says nothing"},
	} {
		t.Run(name, func(t *testing.T) {
			p := withBug(t)
			p.sh(`save more cart.js`)
			page, _ := p.serve(c.script)
			if remark := p.replayAt(page, !strings.HasSuffix(name, "at another address"), "r1", store.KindPass, func() {}); !strings.Contains(remark, c.remark) || c.remark == "" && remark != "" {
				t.Errorf("the remark is %q", remark)
			}
			p.proves("bug", c.want)
		})
	}
}

func TestDevVouchesForAServerThatShowsNoCheckout(t *testing.T) {
	p := withBug(t)
	p.sh(`save more cart.js`)
	page, stop := p.serve(`nmhost dev -- sh -c 'cd ..; ./nmhost listen'`)
	service := journal.Open(home.Dir(filepath.Join(p.user, ".tabwire")), time.Minute).From(p.root)
	for giveUp := time.Now().Add(time.Minute); service.BeginTrial(p.Context(), p.root+"/a.json", page, false).Remark() != ""; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(giveUp) {
			t.Fatal("dev never claimed", page)
		}
	}
	p.replayAt(page, false, "r1", store.KindPass, func() {})
	p.proves("bug", atHead)
	if remark := p.replayAt(page, false, "r1", store.KindPass, stop); !strings.Contains(remark, "names no commit") {
		t.Errorf("with a server that ended during the run, the remark is %q", remark)
	}
}
