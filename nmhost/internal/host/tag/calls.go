package tag

import (
	"context"
	"errors"
	"reflect"
	"time"

	"tabwire/internal/errs"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/wire"
)

const (
	// pageGrace is how long past a deadline a page has to say why it was missed. It is less than the host allows.
	pageGrace = time.Second
	// maxValueBytes leaves room in a message for the escapes of JSON within JSON.
	maxValueBytes = maxMessageBytes / 4
)

// Call implements wire.Browser. Only what is listed here ever reaches a page.
func (h *hub) Call(ctx context.Context, method string, params, result any) error {
	out, err := h.dispatch(ctx, method, params)
	if err == nil && out != nil {
		reflect.ValueOf(result).Elem().Set(reflect.ValueOf(out))
	}
	return err
}

func (h *hub) dispatch(ctx context.Context, method string, params any) (any, error) {
	switch params := params.(type) {
	case wire.Settings:
		h.enforce()
		return nil, nil
	case wire.SyncParams:
		return h.syncEntries(ctx, params)
	case wire.RequestSyncParams:
		return h.syncRequests(ctx, params)
	case wire.EvalParams:
		return h.eval(ctx, params)
	case wire.SnapshotParams:
		return h.snapshot(ctx, params)
	case wire.SourceMapParams:
		var out wire.SourceMaps
		_, err := h.forward(ctx, method, &params.Target, &params, &out)
		return out, err
	case wire.ActParams:
		return h.act(ctx, params)
	case wire.StorageParams:
		return h.storage(ctx, params)
	case wire.TaskView:
		return h.showTask(ctx, params), nil
	case wire.NavigateParams:
		return nil, h.unsupported(ctx, params.Target, "navigate needs the extension: a page cannot control the browser's tabs",
			"Evaluate location.href = URL, location.reload() or history.back(), or click a link.")
	case wire.ScreenshotParams:
		return nil, h.unsupported(ctx, params.Target, "screenshot needs the extension: a page cannot take a picture of itself",
			"Read the page with snapshot.")
	case wire.EmulateParams:
		return nil, h.unsupported(ctx, params.Target, "emulate needs the extension: a script tag has no debugger",
			"Ask the user to open the page on such a device, or in a Chromium-family browser with the extension.")
	case wire.MockParams:
		return nil, h.unsupported(ctx, params.Target, "mock needs the extension: a script tag has no debugger",
			"Ask the user to open the page in a Chromium-family browser with the extension.")
	case wire.ProbeParams:
		return nil, h.unsupported(ctx, params.Target, "probe needs the extension: a script tag has no debugger",
			"Add a console.log, or ask the user to open the page in a Chromium-family browser with the extension.")
	case wire.InspectParams:
		return nil, h.unsupported(ctx, params.Target, "inspect needs the extension: a script tag has no debugger or element picker",
			"Evaluate getComputedStyle() or getBoundingClientRect().")
	}
	switch method {
	case wire.Pages.Name:
		return h.pages(ctx), nil
	case wire.Status.Name:
		return h.status(ctx)
	}
	return nil, errs.Errorf(errs.Unsupported, "%s needs the extension, and this page has only the script tag", method)
}

func (h *hub) unsupported(ctx context.Context, target wire.Target, reason, hint string) error {
	page, err := h.find(ctx, target)
	if err != nil {
		return err
	}
	return page.ref.Failure(errs.Errorf(errs.Unsupported, "%s", reason).WithHint(hint))
}

func (h *hub) eval(ctx context.Context, params wire.EvalParams) (out wire.EvalResult, err error) {
	if params.Frame != 0 {
		return out, h.unsupported(ctx, params.Target, "a script tag reaches only its own document, and no frame in it",
			"Ask the user to put the tag into the frame, which is then listed as a page.")
	}
	params.MaxBytes = min(params.MaxBytes, maxValueBytes)
	page, err := h.forward(ctx, wire.Eval.Name, &params.Target, &params, &out)
	if err == nil && len(out.Text) > 3*params.MaxBytes {
		err = page.ref.Failure(errs.Errorf(errs.TooLarge, "the page answered with more than it was asked for"))
	}
	out.PageRef, out.Stack = page.ref, vetStack(out.Stack)
	return out, err
}

func (h *hub) snapshot(ctx context.Context, params wire.SnapshotParams) (out wire.SnapshotPart, err error) {
	params.Client = h.rules().secret.derive(8, "client", params.Client)
	page, err := h.forward(ctx, wire.Snapshot.Name, &params.Target, &params, &out)
	out.PageRef = page.ref
	vetSnapshot(&out, params.MaxChars)
	return out, err
}

// forward sends a call to a live page. target points into params.
func (h *hub) forward(ctx context.Context, method string, target *wire.Target, params, result any) (found, error) {
	asked := *target
	for {
		page, err := h.find(ctx, asked)
		if err != nil {
			return page, err
		}
		if page.peer != nil {
			*target = page.peer.local(asked)
		}
		err = page.ask(ctx, asked.Deadline, method, params, result)
		if page = h.refresh(ctx, page); err == nil {
			return page, nil
		}
		if page.peer == nil || !errors.Is(err, errNotSent) {
			return page, h.explain(ctx, page, asked.Deadline, err)
		}
	}
}

func (page found) ask(ctx context.Context, deadline int64, method string, params, result any) error {
	switch {
	case page.peer == nil:
		return errNotSent
	case page.dialog != "":
		return errBlocked
	}
	ctx, cancel := context.WithDeadline(ctx, time.UnixMilli(deadline).Add(pageGrace))
	defer cancel()
	return page.peer.call(ctx, method, params, result)
}

// explain turns the failure of a call to a page into one for the caller.
func (h *hub) explain(ctx context.Context, page found, deadline int64, err error) error {
	const hint = "Ask the user to close it. A script tag can answer only a dialog that the step before a dialog step opens."
	switch {
	case errors.Is(err, errNotSent):
		return h.gone(ctx, page, deadline, "")
	case errors.Is(err, errLeft):
		return h.gone(ctx, page, deadline, " during the call, which may have taken effect")
	case errors.Is(err, errBlocked):
		return page.ref.Failure(errs.Errorf(errs.DialogOpen, "a dialog blocks the page, so nothing ran\n%s", page.dialog).WithHint(hint))
	case errors.Is(err, errDialog):
		return page.ref.Failure(errs.Errorf(errs.DialogOpen, "a dialog opened during the call\n%s", page.dialog).WithHint(hint))
	case errors.Is(err, context.DeadlineExceeded):
		return page.ref.Failure(errs.Errorf(errs.PageBusy, "the page does not answer: it is busy or asleep, and the call may have started"))
	case errors.As(err, new(*errs.Error)):
		return vetError(api.AsError(err), page.ref)
	}
	return err
}
