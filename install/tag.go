package install

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"strconv"

	esbuild "github.com/evanw/esbuild/pkg/api"

	"tabwire"
)

// TagBuild is the build that the script tag reports. It differs from the extension's, so that an extension
// which arrives later replaces the tag's hook.
func TagBuild() string { return "tag-" + tabwire.Build() }

// BundleTag builds the one file that a script tag loads.
func BundleTag() ([]byte, error) {
	phrases, err := allPhrases(tabwire.Sources)
	if err != nil {
		return nil, err
	}
	result := esbuild.Build(esbuild.BuildOptions{
		EntryPoints: []string{"extension/tag/main.ts"},
		Inject:      []string{"extension/tag/globals.ts"},
		Bundle:      true,
		Format:      esbuild.FormatIIFE,
		Define: map[string]string{
			"BUILD": strconv.Quote(TagBuild()), "VERSION": strconv.Quote(tabwire.Version()), "PHRASES": string(phrases),
		},
		MinifyWhitespace:  true,
		MinifyIdentifiers: true,
		TsconfigRaw:       `{"compilerOptions":{"strict":true}}`,
		Plugins:           []esbuild.Plugin{readFrom(tabwire.Sources)},
	})
	if len(result.Errors) > 0 {
		return nil, fmt.Errorf("cannot bundle the script tag: %s", esbuild.FormatMessages(result.Errors, esbuild.FormatMessagesOptions{}))
	}
	return hideFromDevTools(result.OutputFiles[0].Contents), nil
}

// allPhrases returns the translations as one JSON object, by locale.
func allPhrases(sources fs.FS) ([]byte, error) {
	locales := map[string]json.RawMessage{}
	names, err := fs.Glob(sources, "extension/_locales/*/messages.json")
	for i := 0; err == nil && i < len(names); i++ {
		locales[path.Base(path.Dir(names[i]))], err = fs.ReadFile(sources, names[i])
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(locales)
}
