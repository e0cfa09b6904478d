package binding_test

import (
	"strings"
	"testing"
)

// listing prints every file that init may touch, with its mode and content.
const listing = `find . ../shared -path ./.git/objects -prune -o \( -path '*hooks*' -o -path '*husky*' -o -path '*tabwire*' -o -path '../shared*' \) -print |
	sort | while read -r f; do echo "$f $(ls -ld "$f" | cut -c1-10)"; [ -d "$f" ] || cksum <"$f"; done`

// Each of these hooks writes its name, its argument and its input to the file "ran".
const (
	shellHook = "#!/usr/bin/env bash\nset -eu\necho \"$(basename \"$0\") $1 $(cat)\" >>\"$HOME/ran\"\nexit 3\n"
	perlHook  = `#!/usr/bin/env perl
use File::Basename;
require(($0 =~ m{^/} ? "" : "./") . dirname($0) . "/helper.pl");
open my $out, ">>", "$ENV{HOME}/ran"; print $out basename($0), " $ARGV[0] ", <STDIN>;
`
	// huskyLayout runs the script one level up with sh -e, as husky 9 does.
	huskyLayout = `mkdir -p .husky/_; git config core.hooksPath .husky/_; echo '*' >.husky/_/.gitignore
		echo 's="$(dirname "$0")/../$(basename "$0")"; [ ! -f "$s" ] || sh -e "$s" "$@"' >.husky/_/h
		for h in post-commit post-merge post-rewrite; do printf '#!/bin/sh\n. "$(dirname "$0")/h"\n' >.husky/_/$h; chmod +x .husky/_/$h; done`
)

func TestAnExistingHookKeepsWorking(t *testing.T) {
	for name, c := range map[string]struct{ file, text, setUp string }{
		"shell":          {".git/hooks/post-rewrite", shellHook, ``},
		"perl":           {".git/hooks/post-rewrite", perlHook, `echo '1;' >.git/hooks/helper.pl`},
		"a link":         {"tools/hooks-dispatch", shellHook, `ln -s ../../tools/hooks-dispatch .git/hooks/post-rewrite`},
		"core.hooksPath": {"my hooks/post-rewrite", perlHook, `git config core.hooksPath "my hooks"; echo '1;' >"my hooks/helper.pl"`},
		"husky":          {".husky/post-rewrite", `echo "post-rewrite $1 $(cat)" >>"$HOME/ran"`, huskyLayout + `; chmod -x .husky/post-rewrite`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newUser(t, "dev")
			p.sh(`git init -q; mkdir ../shared`)
			p.write(c.file, c.text)
			before := p.sh(c.setUp + "\n" + listing)
			once := p.sh(`nmhost journal init >/dev/null; ` + listing)
			if twice := p.sh(`mkdir -p sub; (cd sub; nmhost journal init >/dev/null); ` + listing); twice != once {
				t.Errorf("a second init changed\n%s\nto\n%s", once, twice)
			}
			p.work("session", "a")
			old := p.sh(`git add -A; save one a; git rev-parse HEAD`)
			p.sh(`git commit -q --amend -m two`)
			p.bound("HEAD", "session")
			if got, want := p.sh(`cat ../ran`), "post-rewrite amend "+old+" "+p.sh(`git rev-parse HEAD`); got != want {
				t.Errorf("the hook wrote %q, want %q", got, want)
			}
			if found, _ := p.try(`git grep -lF -e "$HOME" -e "$(readlink "$HOME/nmhost")"`); found != "" {
				t.Errorf("a path of this machine is tracked in %s", found)
			}
			if after := p.sh(`nmhost journal deinit >/dev/null; ` + listing); after != before {
				t.Errorf("deinit left\n%s\nwant\n%s", after, before)
			}
		})
	}
}

func TestAHookThatIsSwitchedOffStaysOff(t *testing.T) {
	p := newProject(t)
	p.sh(`nmhost journal deinit; printf '#!/bin/sh\ntouch ran\n' >.git/hooks/post-commit; nmhost journal init; save one a; test ! -e ran`)
	p.bound("HEAD", "-")
}

func TestHooksSharedByRepositories(t *testing.T) {
	t.Parallel()
	p := newUser(t, "dev")
	p.sh(`git config --global core.hooksPath "$HOME/shared"; git init -q; git init -q ../second; git init -q ../off
		nmhost journal init; cd ../second; nmhost journal init; cd ../off; save unrecorded a`)
	p.says(`cd ../second; nmhost journal deinit; save unrecorded a`, "stay for another repository")
	p.sh(`save recorded a`)
	p.says(`nmhost journal list --json`, `"total":1`, `"prompt":"recorded"`)
	p.sh(`nmhost journal deinit; rmdir ../shared`)

	if out, err := p.try(`git config core.hooksPath /dev/null; nmhost journal init`); err == nil || !strings.Contains(out, "core.hooksPath") {
		t.Errorf("init without a folder for hooks: %v: %s", err, out)
	}
}
