// Service answers HTTP requests from a generated surrogate.
//
//	GET  /flow?radius=0.1&…   one point, by name
//	POST /flows               {"points": [[0.1, …], …]}
package main

import (
	"context"
	"flag"
	"log"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"
)

func main() {
	address := flag.String("listen", "127.0.0.1:8080", "the address to listen on")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := serve(ctx, *address); err != nil {
		log.Fatal(err)
	}
}

// serve runs until ctx ends, and then lets open requests finish.
func serve(ctx context.Context, address string) error {
	const patience = 30 * time.Second
	server := &http.Server{Addr: address, Handler: routes(), ReadTimeout: patience, WriteTimeout: patience}
	failed := make(chan error, 1)
	go func() { failed <- server.ListenAndServe() }()
	log.Printf("serving on http://%s", address)
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		return server.Shutdown(ctx)
	}
}
