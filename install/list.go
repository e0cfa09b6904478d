package install

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"

	"tabwire/internal/textfile"
)

// readList reads a JSON list of strings, as an editor may have left it. A missing or empty file is an empty list.
func readList(path string) (list []string, err error) {
	text, err := textfile.Read(path)
	if err != nil || strings.TrimSpace(text) == "" {
		return nil, err
	}
	data, err := hujson.Standardize([]byte(text + "\n"))
	if err == nil {
		err = json.Unmarshal(data, &list)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not a JSON list of strings (%w); correct or delete it", path, err)
	}
	return list, nil
}

func addToList(path string, items ...string) error {
	list, err := readList(path)
	if err != nil {
		return err
	}
	for _, item := range items {
		list = appendNew(list, item)
	}
	data, err := json.Marshal(list)
	if err == nil {
		_, err = writeIfChanged(path, data, 0o600)
	}
	return err
}
