// Package demo serves a shop that fails while it boots, and debugs it as an agent would.
package demo

import (
	"embed"
	"net"
	"net/http"
	"time"
)

//go:embed shop
var shop embed.FS

// Serve offers the shop on a free loopback port until stop is called.
func Serve() (url string, stop func(), err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	server := &http.Server{Handler: http.FileServerFS(shop), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }()
	return "http://" + listener.Addr().String() + "/shop/", func() { _ = server.Close() }, nil
}
