package playwright

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"tabwire/nmhost/internal/api"
)

func (w *writer) emulation() api.Emulation { return *cmp.Or(w.Emulate, &api.Emulation{}) }

func (w *writer) touches() bool { return w.emulation().Device != "" }

// contextOptions gives the argument of test.use, or a blank.
func (w *writer) contextOptions() string {
	emulation, options := w.emulation(), []string{}
	size := emulation.Viewport
	if device, err := api.FindDevice(emulation.Device); err == nil {
		// Playwright's own devices are smaller by the browser's bars, and its older releases lack the newer ones.
		alike := map[[2]bool]string{{false, false}: "iPhone 15", {false, true}: "iPad Pro 11", {true, false}: "Pixel 7", {true, true}: "Galaxy Tab S4"}
		options = []string{
			"userAgent", "devices[" + quote(alike[[2]bool{device.Android, device.Tablet}]) + "].userAgent",
			"deviceScaleFactor", number(device.PixelRatio), "isMobile", "true", "hasTouch", "true",
		}
		size = cmp.Or(size, &api.Viewport{Width: device.Width, Height: device.Height})
	}
	if size != nil {
		options = append(options, "viewport", object("width", number(float64(size.Width)), "height", number(float64(size.Height))))
	}
	if place := emulation.Geolocation; place != nil {
		options = append(options, "geolocation", object("latitude", number(*place.Latitude), "longitude", number(*place.Longitude)), "permissions", `["geolocation"]`)
	}
	return object(append(options,
		"colorScheme", when(emulation.ColorScheme != "system", quoteIfGiven(emulation.ColorScheme)),
		"locale", quoteIfGiven(emulation.Locale), "timezoneId", quoteIfGiven(emulation.Timezone),
		"serviceWorkers", when(len(w.Mocks) > 0, `"block"`))...)
}

// conditions writes what test.use cannot set.
func (w *writer) conditions() {
	emulation := w.emulation()
	reduced := emulation.ReducedMotion != nil && bool(*emulation.ReducedMotion)
	if media := object("media", quoteIfGiven(emulation.Media), "reducedMotion", when(reduced, `"reduce"`)); media != "" {
		w.await(call("page.emulateMedia", media))
	}
	link, throttled := api.Throttlings[emulation.Network]
	if throttled || emulation.CPU > 1 {
		w.line("const chromium = await page.context().newCDPSession(page);")
		if emulation.Media == "print" { // A second session would put the medium back at each load.
			w.await(`chromium.send("Emulation.setEmulatedMedia", { media: "print" })`)
		}
	}
	if throttled {
		w.await(`chromium.send("Network.enable")`)
		w.await(call("chromium.send", `"Network.emulateNetworkConditions"`, object("offline", "false", "latency", numberIfGiven(link[0]),
			"downloadThroughput", numberIfGiven(link[1]), "uploadThroughput", numberIfGiven(link[2]))))
		w.budgetMs += 15 * link[0]
	}
	if emulation.CPU > 1 {
		w.await(call("chromium.send", `"Emulation.setCPUThrottlingRate"`, object("rate", number(emulation.CPU))))
		w.budgetMs += 3000 * int(emulation.CPU)
	}
	for _, mock := range w.Mocks {
		w.mock(mock)
	}
}

func (w *writer) mock(mock api.MockInput) {
	rule := mock.Rule()
	var headers []string
	for _, name := range slices.Sorted(maps.Keys(mock.Headers)) {
		headers = append(headers, quote(strings.ToLower(name)), quoteIfGiven(mock.Headers[name]))
	}
	fields := []string{
		"method", quoteIfGiven(rule.Method),
		"times", numberIfGiven(mock.Times), "delayMs", numberIfGiven(mock.DelayMs), "abort", when(mock.Abort, "true"),
		"status", numberIfGiven(rule.Status), "headers", object(headers...),
		"contentType", quoteIfGiven(contentTypeOf(rule)),
		"body", cmp.Or(quoteIfGiven(mock.Body), when(len(mock.Data) > 0, buffer(mock.Data))),
	}
	if mock.File != "" {
		fields = append(fields, "path", w.path(mock.File))
	}
	w.budgetMs += mock.DelayMs
	w.await(w.helper("mockRequests", "page", w.addressPattern(rule.Match, func(text string) []string { return strings.Split(text, "*") }), object(fields...)))
}

// contentTypeOf is blank where a header, a file's name or the request decides.
func contentTypeOf(rule api.MockRule) string {
	for name := range rule.Headers {
		if strings.EqualFold(name, "content-type") {
			return ""
		}
	}
	return when(!strings.HasPrefix(rule.MimeType, "text/plain"), rule.MimeType)
}
