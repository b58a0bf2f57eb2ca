package web

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"strconv"
	"syscall"

	"github.com/buildtrim/buildtrim/modules/web/internal/access"
)

// DefaultAddr is where the dashboard listens unless it is told otherwise.
const DefaultAddr = "127.0.0.1:7346"

// listen opens a loopback port, or says in plain words why it cannot.
func listen(addr string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(addr)
	if _, badPort := strconv.ParseUint(port, 10, 16); err != nil || badPort != nil {
		return nil, fmt.Errorf("the address must be HOST:PORT, such as %s, not %q", DefaultAddr, addr)
	}
	host = cmp.Or(host, "127.0.0.1")
	if !access.IsLoopback(host) {
		return nil, fmt.Errorf("%s is not a loopback address: logs hold source code, so the dashboard stays on this machine; "+
			"reach it from another with ssh -L", host)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, fmt.Errorf("port %s is already in use, perhaps by another buildtrim serve: "+
			"stop that, or pick a free port with --addr %s", port, net.JoinHostPort(host, "0"))
	}
	return listener, err
}
