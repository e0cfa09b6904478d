package cli

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"tabwire/nmhost/internal/serve"
	"tabwire/nmhost/internal/tag"
)

func (a *app) snippetCommand() *cobra.Command {
	var address string
	var rotate bool
	cmd := &cobra.Command{
		Use:   "snippet",
		Short: "Print the script tag that connects a page without the extension",
		Long: "Print the script tag that connects a page without the extension to `nmhost serve`.\n" +
			"Put it first in <head>, in development only.",
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return a.printSnippet(address, rotate) },
	}
	cmd.Flags().StringVar(&address, "url", "", "where the page reaches the server (default: the running one)")
	cmd.Flags().BoolVar(&rotate, "rotate", false, "replace the key, which disconnects every page that has the old one")
	a.jsonFlag(cmd)
	return cmd
}

func (a *app) printSnippet(given string, rotate bool) error {
	running, isRunning := serve.Running(a.home)
	address := strings.TrimSuffix(cmp.Or(given, running, fmt.Sprintf("http://127.0.0.1:%d", serve.DefaultPort)), "/")
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || address != parsed.Scheme+"://"+parsed.Host {
		return usageError{fmt.Errorf("--url %q is not the address of a server; write it as https://HOST:PORT", given)}
	}
	key, err := tag.Key(a.home, rotate)
	if err != nil {
		return err
	}
	if !isRunning {
		_, _ = fmt.Fprintln(a.stderr, "nmhost: the tag connects once `nmhost serve` runs")
	}
	if a.json {
		return a.printJSON(map[string]string{"tag": tag.Snippet(address, key), "url": address, "key": key})
	}
	_, err = fmt.Fprintln(a.stdout, tag.Snippet(address, key))
	return err
}
