package why

import (
	"context"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/journal/checkout"
	"tabwire/nmhost/internal/journal/git"
	"tabwire/nmhost/internal/journal/lines"
)

// maxSteps bounds the formatters and reverts that one line is followed through.
const maxSteps = 10

// place is a line of a file in a commit, or without a hash in the worktree.
type place struct {
	hash, path string
	number     int
}

// blamed is what git says of a line.
type blamed struct {
	place
	code string
	// previous is the file before that commit.
	previous place
}

// findOrigin finds the commit that wrote a line. Blame looks past moves and renames, and this past a formatter's
// changes and past reverts. Blame's own -w would also pass over white space that means something.
func findOrigin(ctx context.Context, repository git.Repository, at place) (blamed, error) {
	found, err := blame(ctx, repository, at)
	code := found.code
	for step := 0; err == nil && step < maxSteps; step++ {
		if at = found.earlier(ctx, repository); at.number == 0 {
			break
		}
		found, err = blame(ctx, repository, at)
	}
	found.code = code
	return found, err
}

func blame(ctx context.Context, repository git.Repository, at place) (b blamed, err error) {
	args := []string{"blame", "--porcelain", "--no-textconv", "-M", "-L", fmt.Sprint(at.number, ",", at.number)}
	if at.hash != "" {
		args = append(args, at.hash)
	}
	out, err := repository.Run(ctx, append(args, "--", at.path)...)
	if err != nil {
		return b, err
	}
	header, code, _ := strings.Cut(out, "\n\t")
	if _, err := fmt.Sscan(header, &b.hash, &b.number); err != nil {
		return b, fmt.Errorf("git blame names no commit: %w", err)
	}
	if b.code = strings.TrimSpace(code); strings.Trim(b.hash, "0") == "" {
		b.hash = ""
	}
	for line := range strings.SplitSeq(header, "\n") {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "filename":
			b.path = unquote(value)
		case "previous":
			hash, path, _ := strings.Cut(value, " ")
			b.previous = place{hash: hash, path: unquote(path)}
		}
	}
	return b, nil
}

func unquote(path string) string {
	if plain, err := strconv.Unquote(path); err == nil && path[0] == '"' {
		return plain
	}
	return path
}

var revertMessage = plaintext.Pattern(`(?m)^This reverts commit ([0-9a-f]{40,64})\b`)

// earlier finds the line before a commit that only reformatted it or brought it back. Else its number is 0.
func (b blamed) earlier(ctx context.Context, repository git.Repository) place {
	if at := b.previous; at.hash != "" {
		texts := checkout.Stored(ctx, repository.Root, at.hash+":"+at.path, b.hash+":"+b.path)
		if b.hash == "" {
			texts[1] = checkout.Read(filepath.Join(repository.Root, b.path))
		}
		if at.number = lines.Reformatted(texts[0].Content, texts[1].Content, b.number); at.number > 0 {
			return at
		}
	}
	if b.hash == "" {
		return place{}
	}
	commit, _ := repository.Commit(ctx, b.hash)
	reverted := revertMessage().FindStringSubmatch(commit.Message)
	if reverted == nil {
		return place{}
	}
	at := place{hash: reverted[1] + "^", path: b.path}
	texts := checkout.Stored(ctx, repository.Root, at.hash+":"+at.path, reverted[1]+":"+at.path)
	at.number = lines.Removed(texts[0].Content, texts[1].Content, b.code)
	return at
}
