package install

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"strings"
	"sync"

	"tabwire"
)

// AddonID is the extension's id in Firefox.
const AddonID = "tabwire@tabwire.dev"

var extensionKey = sync.OnceValue(func() string {
	var manifest struct{ Key string }
	data, _ := tabwire.Sources.ReadFile("manifest.json")
	if err := json.Unmarshal(data, &manifest); err != nil {
		panic(err)
	}
	return manifest.Key
})

// ExtensionID is the id that Chromium derives from the manifest's key: the first half of the key's
// SHA-256, in hexadecimal with the digits a to p.
func ExtensionID() string {
	key, err := base64.StdEncoding.DecodeString(extensionKey())
	if err != nil {
		panic(err)
	}
	sum := sha256.Sum256(key)
	var id []byte
	for _, b := range sum[:16] {
		id = append(id, 'a'+b>>4, 'a'+b&0xf)
	}
	return string(id)
}

// ExtensionOrigin is what Chromium passes to the host as its first argument.
func ExtensionOrigin() string { return originOf(ExtensionID()) }

func originOf(id string) string { return "chrome-extension://" + id + "/" }

// StartedByBrowser reports whether these are a browser's arguments to its host. Chromium passes the extension's
// origin, and Firefox the path of the host's manifest and the add-on's id.
func StartedByBrowser(args []string) bool {
	return len(args) > 0 && strings.HasPrefix(args[0], "chrome-extension://") ||
		len(args) == 2 && strings.HasSuffix(args[0], manifestName)
}
