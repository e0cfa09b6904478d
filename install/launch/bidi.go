package launch

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/gorilla/websocket"
)

// bidi speaks WebDriver BiDi, one call at a time. It subscribes to no events.
type bidi struct {
	socket *websocket.Conn
	lastID int
}

func dialBidi(ctx context.Context, address string) (*bidi, error) {
	socket, response, err := new(websocket.Dialer).DialContext(ctx, "ws://"+address+"/session", nil)
	if err != nil {
		return nil, err
	}
	return &bidi{socket: socket}, response.Body.Close()
}

// call ends the connection if ctx ends first.
func (b *bidi) call(ctx context.Context, method string, params fields, result any) error {
	defer context.AfterFunc(ctx, b.close)()
	b.lastID++
	err := b.socket.WriteJSON(fields{"id": b.lastID, "method": method, "params": params})
	for err == nil {
		var reply struct {
			ID             int
			Result         json.RawMessage
			Error, Message string
		}
		switch err = b.socket.ReadJSON(&reply); {
		case err != nil || reply.ID != b.lastID:
		case reply.Error != "":
			return errors.New(reply.Message)
		case result == nil:
			return nil
		default:
			return json.Unmarshal(reply.Result, result)
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return errClosed
}

func (b *bidi) close() { _ = b.socket.Close() }
