//go:build !amd64

package coverage

import "errors"

// Attach fails: the handler of breakpoints is written for x86-64.
func Attach(Ticket) error { return errors.New("it needs an x86-64 host") }
