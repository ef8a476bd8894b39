// Package process starts programs so that they can be ended together with all
// that they have started.
package process

import (
	"context"
	"os/exec"
	"time"
)

// grace is how long a tree has to clean up, as by returning a licence, before
// it is killed; and how long its output is awaited once its root has exited.
const grace = 2 * time.Second

// A Tree is a running program and its descendants.
type Tree struct {
	group
	exited chan struct{}
	err    error
}

// Start starts a command, out of reach of the terminal's Ctrl-C.
func Start(cmd *exec.Cmd) (*Tree, error) {
	cmd.WaitDelay = grace
	g, err := start(cmd)
	if err != nil {
		return nil, err
	}
	t := &Tree{group: g, exited: make(chan struct{})}
	go func() {
		if t.err = cmd.Wait(); t.err == exec.ErrWaitDelay {
			t.err = nil
		}
		close(t.exited)
	}()
	return t, nil
}

// Wait returns the program's exit status, once it has exited. If the context
// ends first, Wait ends the tree and returns the context's cause. It must be
// called exactly once.
func (t *Tree) Wait(ctx context.Context) error {
	defer t.release()
	select {
	case <-t.exited:
		return t.err
	case <-ctx.Done():
		t.end(t.exited)
		<-t.exited
		return context.Cause(ctx)
	}
}
