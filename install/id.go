package install

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"sync"

	"tabwire"
)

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

// ExtensionOrigin is what a browser passes to the host as its first argument.
func ExtensionOrigin() string { return "chrome-extension://" + ExtensionID() + "/" }
