package install

import "golang.org/x/sys/windows/registry"

// readKey returns the default value of a key under HKEY_CURRENT_USER, or "".
func readKey(path string) string {
	key, err := registry.OpenKey(registry.CURRENT_USER, path, registry.QUERY_VALUE)
	if err != nil {
		return ""
	}
	defer func() { _ = key.Close() }()
	value, _, _ := key.GetStringValue("")
	return value
}

func writeKey(path, value string) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, path, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer func() { _ = key.Close() }()
	return key.SetStringValue("", value)
}

func deleteKey(path string) error { return registry.DeleteKey(registry.CURRENT_USER, path) }
