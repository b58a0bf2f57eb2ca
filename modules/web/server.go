// Package web is buildtrim's dashboard: pages and a JSON API over the history of builds, on a loopback port.
package web

import (
	"context"
	"errors"
	"net"
	"net/http"
	"time"

	"github.com/oklog/run"

	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/web/internal/access"
)

const (
	tokenFile     = "dashboard.token"
	pruneInterval = 10 * time.Minute
	shutdownGrace = 2 * time.Second
)

// Server is a dashboard that holds its port.
type Server struct {
	root     config.Root
	listener net.Listener
	token    string
	gate     *access.Gate
}

// Listen takes the port at addr, which must be on loopback, for a dashboard of the builds under root.
func Listen(root config.Root, addr string) (*Server, error) {
	listener, err := listen(addr)
	if err != nil {
		return nil, err
	}
	token, err := access.LoadToken(root.Join(tokenFile))
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return &Server{root: root, listener: listener, token: token, gate: access.NewGate(token)}, nil
}

// URL is the dashboard's address, with the token.
func (s *Server) URL() string { return s.signInURL(s.token) }

func (s *Server) signInURL(token string) string {
	return "http://" + s.listener.Addr().String() + access.LocalURL("/", map[string][]string{"token": {token}})
}

// Serve answers requests and prunes the store until ctx ends, which is no error.
func (s *Server) Serve(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	server := &http.Server{
		Handler:           routes(s.root, s.gate),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
	}
	var group run.Group
	group.Add(func() error { return server.Serve(s.listener) }, func(error) { shutDown(server) })
	group.Add(func() error { pruneEvery(ctx, s.root, pruneInterval); return nil }, func(error) { cancel() })
	return group.Run()
}

// shutDown lets requests finish, but not a download that would take long.
func shutDown(server *http.Server) {
	ctx, cancel := context.WithTimeout(context.Background(), shutdownGrace)
	defer cancel()
	if server.Shutdown(ctx) != nil {
		_ = server.Close()
	}
}

// pruneEvery applies retention now and at each interval, until ctx ends.
func pruneEvery(ctx context.Context, root config.Root, interval time.Duration) {
	for {
		store := openSource(root).store
		store.Fault(store.Sync())
		select {
		case <-ctx.Done():
			return
		case <-time.After(interval):
		}
	}
}
