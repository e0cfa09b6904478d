// Package bundler runs esbuild on TypeScript that is embedded in the binary.
package bundler

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	esbuild "github.com/evanw/esbuild/pkg/api"
)

// Scripts makes one classic script of each entry point, and returns them by file name.
// define replaces global names with JavaScript expressions.
func Scripts(sources fs.FS, entries []esbuild.EntryPoint, define map[string]string) (map[string][]byte, error) {
	result := esbuild.Build(esbuild.BuildOptions{
		EntryPointsAdvanced: entries,
		Bundle:              true,
		Format:              esbuild.FormatIIFE,
		Outdir:              "out",
		Define:              define,
		TsconfigRaw:         `{"compilerOptions":{"strict":true}}`,
		Plugins:             []esbuild.Plugin{readFrom(sources)},
	})
	if len(result.Errors) > 0 {
		messages := esbuild.FormatMessages(result.Errors, esbuild.FormatMessagesOptions{Kind: esbuild.ErrorMessage})
		return nil, errors.New(strings.Join(messages, ""))
	}
	files := map[string][]byte{}
	for _, file := range result.OutputFiles {
		files[filepath.Base(file.Path)] = file.Contents
	}
	return files, nil
}

// readFrom keeps esbuild off the disk, so the result is the same in every working directory.
func readFrom(sources fs.FS) esbuild.Plugin {
	const namespace = "tabwire"
	resolve := func(args esbuild.OnResolveArgs) (esbuild.OnResolveResult, error) {
		if args.Kind == esbuild.ResolveEntryPoint {
			return esbuild.OnResolveResult{Path: path.Clean(args.Path), Namespace: namespace}, nil
		}
		if !strings.HasPrefix(args.Path, ".") || path.Ext(args.Path) != ".ts" {
			return esbuild.OnResolveResult{}, errors.New("an import must be relative and end in .ts")
		}
		return esbuild.OnResolveResult{Path: path.Join(path.Dir(args.Importer), args.Path), Namespace: namespace}, nil
	}
	load := func(args esbuild.OnLoadArgs) (esbuild.OnLoadResult, error) {
		data, err := fs.ReadFile(sources, args.Path)
		return esbuild.OnLoadResult{Contents: new(string(data)), Loader: esbuild.LoaderTS}, err
	}
	return esbuild.Plugin{Name: namespace, Setup: func(build esbuild.PluginBuild) {
		build.OnResolve(esbuild.OnResolveOptions{Filter: ".*"}, resolve)
		build.OnLoad(esbuild.OnLoadOptions{Filter: ".*"}, load)
	}}
}
