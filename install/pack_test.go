package install

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func packed(t *testing.T, family Family) []byte {
	path, err := Pack(family, filepath.Join(t.TempDir(), "new folder"))
	if err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestAStoreZipIsReproducibleAndHasIconsButNoKey(t *testing.T) {
	t.Parallel()
	for _, family := range Families() {
		data := packed(t, family)
		archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
		if err != nil || !bytes.Equal(data, packed(t, family)) || archive.File[0].Modified.Year() != 2000 {
			t.Fatalf("%s: the zip depends on when it is made (%v)", family, err)
		}
		read := func(name string) []byte {
			file, err := fs.ReadFile(archive, name)
			if err != nil {
				t.Fatalf("%s: %v", family, err)
			}
			return file
		}
		var manifest struct {
			Key     *string
			Icons   map[int]string
			Locale  string `json:"default_locale"`
			Sidebar any    `json:"sidebar_action"`
		}
		err = json.Unmarshal(read("manifest.json"), &manifest)
		if err != nil || manifest.Key != nil || manifest.Icons[128] == "" || (manifest.Sidebar != nil) != (family == Firefox) {
			t.Errorf("%s: %+v (%v)", family, manifest, err)
		}
		for size, name := range manifest.Icons {
			if icon, err := png.DecodeConfig(bytes.NewReader(read(name))); err != nil || icon.Width != size || icon.Height != size {
				t.Errorf("%s: %s is %+v (%v)", family, name, icon, err)
			}
		}
		read("background.js")
		read(fmt.Sprintf("_locales/%s/messages.json", manifest.Locale))
	}
	if _, err := Pack(Chromium, "pack.go"); err == nil || !strings.Contains(err.Error(), "--output") {
		t.Errorf("a file as the folder gives %v", err)
	}
}
