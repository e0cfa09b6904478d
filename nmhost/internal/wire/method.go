package wire

import (
	"context"
	"reflect"
)

// Browser is what a host talks to. A native port to the extension is one.
type Browser interface {
	Call(ctx context.Context, method string, params, result any) error
}

// Method is a call in either direction. One whose result is Nothing may also be sent as an event.
type Method[Params, Result any] struct{ Name string }

// Nothing is an empty object.
type Nothing struct{}

// Call sends the method to a browser.
func (m Method[Params, Result]) Call(ctx context.Context, browser Browser, params Params) (*Result, error) {
	result := new(Result)
	return result, browser.Call(ctx, m.Name, params, result)
}

// Declared is a Method with its types erased.
type Declared struct {
	Name           string
	Params, Result reflect.Type
}

// ToBrowser and ToHost list the methods of each direction.
var ToBrowser, ToHost []Declared

func toBrowser[Params, Result any](name string) Method[Params, Result] {
	ToBrowser = append(ToBrowser, Declared{name, reflect.TypeFor[Params](), reflect.TypeFor[Result]()})
	return Method[Params, Result]{name}
}

func toHost[Params, Result any](name string) Method[Params, Result] {
	ToHost = append(ToHost, Declared{name, reflect.TypeFor[Params](), reflect.TypeFor[Result]()})
	return Method[Params, Result]{name}
}
