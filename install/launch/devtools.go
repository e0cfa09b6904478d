package launch

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
)

// overPipes speaks the DevTools protocol, where a NUL ends each message.
func overPipes(commands io.WriteCloser, replies io.ReadCloser) *protocol {
	messages := bufio.NewReader(replies)
	return newProtocol(commands, func(message []byte) error {
		_, err := commands.Write(append(message, 0))
		return err
	}, func() ([]byte, error) {
		message, err := messages.ReadBytes(0)
		if err != nil {
			_ = replies.Close()
		}
		return bytes.TrimSuffix(message, []byte{0}), err
	})
}

// navigateBlankTab detaches again, so that the page runs as it would in any browser.
func (c *chromium) navigateBlankTab(ctx context.Context, url string) error {
	tab, err := c.blankTab(ctx)
	if err != nil {
		return err
	}
	session, err := c.attach(ctx, tab)
	if err != nil {
		return err
	}
	defer func() { _ = c.send("", "Target.detachFromTarget", fields{"sessionId": session}) }()
	c.opened = tab
	return c.navigate(ctx, session, url)
}

func (c *chromium) click(ctx context.Context, x, y int) error {
	session, err := c.attach(ctx, c.opened)
	if err != nil {
		return err
	}
	defer func() { _ = c.send("", "Target.detachFromTarget", fields{"sessionId": session}) }()
	mouse := func(kind string) error {
		return c.call(ctx, session, "Input.dispatchMouseEvent", fields{"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}, nil)
	}
	return errors.Join(mouse("mousePressed"), mouse("mouseReleased"))
}

func (c *chromium) attach(ctx context.Context, tab string) (session string, err error) {
	var attached struct{ SessionID string }
	err = c.call(ctx, "", "Target.attachToTarget", fields{"targetId": tab, "flatten": true}, &attached)
	return attached.SessionID, err
}

func (c *chromium) navigate(ctx context.Context, session, url string) error {
	var navigation struct{ ErrorText string }
	if err := c.call(ctx, session, "Page.navigate", fields{"url": url}, &navigation); err != nil {
		return err
	}
	if navigation.ErrorText != "" {
		return errors.New(navigation.ErrorText)
	}
	return nil
}

// blankTab never picks a tab that a kept profile restored.
func (c *chromium) blankTab(ctx context.Context) (string, error) {
	type target struct{ TargetID, Type, URL string }
	var list struct{ TargetInfos []target }
	if err := c.call(ctx, "", "Target.getTargets", nil, &list); err != nil {
		return "", err
	}
	for _, t := range list.TargetInfos {
		if t.Type == "page" && t.URL == "about:blank" {
			return t.TargetID, nil
		}
	}
	var created target
	err := c.call(ctx, "", "Target.createTarget", fields{"url": "about:blank"}, &created)
	return created.TargetID, err
}
