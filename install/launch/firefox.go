package launch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"

	"github.com/gorilla/websocket"

	"tabwire/install"
)

// firefoxPreferences give a new profile an ordinary browser that greets nobody and calls no service. Without the
// first, remote control would switch off the popup blocker and more.
const firefoxPreferences = `user_pref("remote.prefs.recommended", false);
user_pref("app.normandy.enabled", false);
user_pref("browser.aboutwelcome.enabled", false);
user_pref("browser.newtabpage.enabled", false);
user_pref("browser.preonboarding.enabled", false);
user_pref("browser.region.network.url", "");
user_pref("browser.shell.checkDefaultBrowser", false);
user_pref("browser.startup.homepage_override.mstone", "ignore");
user_pref("datareporting.healthreport.uploadEnabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("datareporting.usage.uploadEnabled", false);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
`

// firefox is driven over WebDriver BiDi, which it offers only on a loopback port. It takes one session at a time,
// so holding ours until the end keeps other programs from driving it.
type firefox struct {
	profile string
	size    Size
	session *protocol
	opened  string
}

func (f *firefox) addressFile() string { return filepath.Join(f.profile, "WebDriverBiDiServer.json") }

// userHome stands in for the user's on Linux, where Firefox looks for hosts below it, whatever the profile.
func (f *firefox) userHome() string {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return ""
	}
	return filepath.Join(f.profile, "tabwire-home")
}

func (f *firefox) setUp(home string) (release func(), err error) {
	if err := writeIfMissing(filepath.Join(f.profile, "prefs.js"), firefoxPreferences); err != nil {
		return nil, unusableProfile(f.profile, err)
	}
	if err := os.Remove(f.addressFile()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, unusableProfile(f.profile, err)
	}
	return install.RegisterFirefox(home, f.userHome())
}

func (f *firefox) start(cmd *exec.Cmd, headless bool) error {
	cmd.Args = append(cmd.Args, "--new-instance", "--profile", f.profile, "--remote-debugging-port", "0")
	if headless {
		cmd.Args = append(cmd.Args, "--headless")
	}
	if f.size != (Size{}) {
		cmd.Args = append(cmd.Args, "--width", strconv.Itoa(f.size.Width), "--height", strconv.Itoa(f.size.Height))
	}
	cmd.Args = append(cmd.Args, "about:blank")
	cmd.Env = append(cmd.Environ(), "MOZ_CRASHREPORTER_DISABLE=1")
	if home := f.userHome(); home != "" {
		// The display's key stays where it is.
		key := cmp.Or(os.Getenv("XAUTHORITY"), filepath.Join(os.Getenv("HOME"), ".Xauthority"))
		cmd.Env = append(cmd.Env, "HOME="+home, "XAUTHORITY="+key)
	}
	isolate(cmd)
	endWithParent(cmd)
	return cmd.Start()
}

func (f *firefox) loadExtension(ctx context.Context, dir string, exited <-chan struct{}) error {
	var address struct {
		Host string `json:"ws_host"`
		Port int    `json:"ws_port"`
	}
	err := poll(ctx, exited, func() bool {
		data, _ := os.ReadFile(f.addressFile())
		return json.Unmarshal(data, &address) == nil
	})
	if err != nil {
		return err
	}
	if f.session, err = dialBidi(ctx, net.JoinHostPort(address.Host, strconv.Itoa(address.Port))); err != nil {
		return err
	}
	// Left to itself, a session dismisses every dialog.
	prompts := fields{"default": "ignore", "beforeUnload": "ignore", "file": "ignore"}
	capabilities := fields{"alwaysMatch": fields{"unhandledPromptBehavior": prompts}}
	if err := f.session.call(ctx, "", "session.new", fields{"capabilities": capabilities}, nil); err != nil {
		return err
	}
	return f.session.call(ctx, "", "webExtension.install", fields{"extensionData": fields{"type": "path", "path": dir}}, nil)
}

func (f *firefox) fitPage(ctx context.Context) error {
	viewport := fields{"width": f.size.Width, "height": f.size.Height}
	return f.session.call(ctx, "", "browsingContext.setViewport", fields{"userContexts": []string{"default"}, "viewport": viewport}, nil)
}

func (f *firefox) navigateBlankTab(ctx context.Context, url string) error {
	tab, err := f.blankTab(ctx)
	if err != nil {
		return err
	}
	f.opened = tab
	return f.session.call(ctx, "", "browsingContext.navigate", fields{"context": tab, "url": url, "wait": "none"}, nil)
}

func (f *firefox) click(ctx context.Context, x, y int) error {
	moves := []fields{{"type": "pointerMove", "x": x, "y": y}, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}}
	return f.session.call(ctx, "", "input.performActions", fields{"context": f.opened, "actions": []fields{{"type": "pointer", "id": "mouse", "actions": moves}}}, nil)
}

// blankTab never picks a tab that a kept profile restored.
func (f *firefox) blankTab(ctx context.Context) (string, error) {
	type tab struct{ Context, URL string }
	var tree struct{ Contexts []tab }
	if err := f.session.call(ctx, "", "browsingContext.getTree", fields{"maxDepth": 0}, &tree); err != nil {
		return "", err
	}
	for _, t := range tree.Contexts {
		if t.URL == "about:blank" {
			return t.Context, nil
		}
	}
	var created tab
	err := f.session.call(ctx, "", "browsingContext.create", fields{"type": "tab"}, &created)
	return created.Context, err
}

func (f *firefox) hangUp() { f.session.quit("browser.close") }

func dialBidi(ctx context.Context, address string) (*protocol, error) {
	socket, response, err := new(websocket.Dialer).DialContext(ctx, "ws://"+address+"/session", nil)
	if err != nil {
		return nil, err
	}
	write := func(message []byte) error { return socket.WriteMessage(websocket.TextMessage, message) }
	return newProtocol(socket, write, func() ([]byte, error) {
		_, message, err := socket.ReadMessage()
		return message, err
	}), response.Body.Close()
}
