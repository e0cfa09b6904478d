package bundler

import (
	"errors"
	"io/fs"
	"strings"

	esbuild "github.com/evanw/esbuild/pkg/api"
)

// Compact makes one minified classic script, for loading over a network. What the module globals exports
// takes the place of the global names that are spelled the same.
func Compact(sources fs.FS, entry, globals string, define map[string]string) ([]byte, error) {
	result := esbuild.Build(esbuild.BuildOptions{
		EntryPoints:       []string{entry},
		Inject:            []string{globals},
		Bundle:            true,
		Format:            esbuild.FormatIIFE,
		Define:            define,
		MinifyWhitespace:  true,
		MinifyIdentifiers: true,
		TsconfigRaw:       `{"compilerOptions":{"strict":true}}`,
		Plugins:           []esbuild.Plugin{readFrom(sources)},
	})
	if len(result.Errors) > 0 {
		return nil, errors.New(strings.Join(esbuild.FormatMessages(result.Errors, esbuild.FormatMessagesOptions{}), ""))
	}
	return result.OutputFiles[0].Contents, nil
}
