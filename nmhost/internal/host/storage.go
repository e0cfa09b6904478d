package host

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"tabwire/internal/errs"
	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/redact"
	"tabwire/nmhost/internal/wire"
)

// maskingMargin is read beyond a cut, so that the masker sees the whole of a secret that the cut will split.
const maskingMargin = 4 << 10

func (h *Host) storage(ctx context.Context, target wire.Target, in *api.StorageInput) (*api.StorageResult, error) {
	params, valueBytes := storageParams(target, in)
	if redact.HoldsMark(params.Name) || redact.HoldsMark(params.Value) {
		return nil, errs.Errorf(errs.InvalidInput, "name or value holds %s, which stands for a masked secret and is not the real text", redact.Mark).
			WithHint("Ask the user for it, or work on the real text with eval.")
	}
	found, err := wire.Storage.Call(ctx, h.Browser, params)
	if err != nil {
		return nil, err
	}
	if in.Action != api.ListStorage {
		h.trails.AddGap(found.PageRef, "an agent changed the page's storage", time.Now())
	}
	mask := h.Mask()
	out := &api.StorageResult{
		PageRef: found.PageRef, More: found.More, Gaps: found.Gaps,
		Items: maskedItems(mask, found.Items, valueBytes), Kept: maskedItems(mask, found.Kept, valueBytes),
	}
	if len(found.Failures) > 0 && (in.Action != api.ListStorage || in.Kind != "") {
		return nil, storageFailure(out, found.Failures)
	}
	for _, failure := range found.Failures {
		out.Gaps = append(out.Gaps, fmt.Sprintf("%q", plaintext.OneLine(mask.Text(failure), 300)))
	}
	return out, nil
}

func storageParams(target wire.Target, in *api.StorageInput) (params wire.StorageParams, valueBytes int) {
	valueBytes = api.ListedValueBytes
	if in.Action == api.ListStorage && in.Name != "" {
		valueBytes = api.MaxBodyBytes
	}
	params = wire.StorageParams{Target: target, Action: in.Action, Name: in.Name, MaxItems: api.MaxStorageItems, MaxChars: valueBytes + maskingMargin}
	if in.Value != nil {
		params.Value = *in.Value
	}
	for _, kind := range api.KindCookie.Enum() {
		if in.Kind == "" || kind == string(in.Kind) {
			params.Kinds = append(params.Kinds, api.StorageKind(kind))
		}
	}
	return params, valueBytes
}

// storageFailure also says what did go, since that cannot be undone.
func storageFailure(out *api.StorageResult, failures []string) error {
	lines := slices.Clone(failures)
	for _, item := range out.Items {
		item.Value, item.Bytes = nil, nil
		lines = append(lines, "Done: "+item.Line())
	}
	for _, item := range out.Kept {
		item.Value, item.Bytes = nil, nil
		lines = append(lines, "Kept: "+item.Line())
	}
	return out.Failure(errs.Errorf(errs.NotActionable, "%s", strings.Join(append(lines, out.Gaps...), "\n")).
		WithHint("List the storage to see what is there now."))
}

func maskedItems(mask *redact.Masker, items []api.StorageItem, valueBytes int) []api.StorageItem {
	masked := make([]api.StorageItem, len(items))
	for i, item := range items {
		if item.Value != nil {
			whole := maskedValue(mask, item)
			item.Value = new(plaintext.CutBytes(whole, valueBytes))
			item.Truncated = item.Truncated || *item.Value != whole
		}
		item.Name, item.Path = plaintext.Cut(mask.Text(item.Name), api.MaxURLChars), mask.Text(item.Path)
		masked[i] = item
	}
	return masked
}

func maskedValue(mask *redact.Masker, item api.StorageItem) string {
	switch item.Kind {
	case api.KindCookie:
		return mask.Cookie(*item.Value)
	case "serviceworker":
		return mask.URL(*item.Value)
	}
	return mask.Named(item.Name, *item.Value)
}
