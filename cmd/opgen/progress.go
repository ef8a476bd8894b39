package main

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/opgen/opgen/builder"
)

// A progress display is a bar on a terminal, and an occasional line in a log.
// Notices that are written to it appear between the updates.
type progress struct {
	mu     sync.Mutex
	budget int
	state  builder.Progress
	bar    *progressbar.ProgressBar // nil in a log
	start  time.Time
	quiet  time.Duration // after start, until the next line
}

func newProgress(budget int) *progress {
	p := &progress{budget: budget, start: time.Now(), quiet: 5 * time.Second}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		p.bar = progressbar.NewOptions(budget,
			progressbar.OptionSetWriter(os.Stderr),
			progressbar.OptionSetDescription("runs"),
			progressbar.OptionShowCount(),
			progressbar.OptionSetWidth(20),
			progressbar.OptionThrottle(100*time.Millisecond),
		)
	}
	return p
}

func (p *progress) update(state builder.Progress) {
	p.mu.Lock()
	defer p.mu.Unlock()
	estimate := func(format string) string {
		if state.Estimate == 0 {
			return "runs"
		}
		return fmt.Sprintf(format, state.Estimate)
	}
	if p.bar != nil {
		if state.Estimate != p.state.Estimate {
			p.bar.Describe(estimate("error ~%.1e")) // a line that wraps cannot be redrawn
		}
		_ = p.bar.Set(min(state.Runs, p.budget)) // a display that fails must not end a build
	} else if elapsed := time.Since(p.start); elapsed > p.quiet {
		// Lines thin out, so that a build of days leaves a short log.
		p.quiet = elapsed + min(elapsed, 10*time.Minute)
		fmt.Fprintf(os.Stderr, "  after %v: %d of at most %d %s\n", elapsed.Round(time.Second), state.Runs, p.budget, estimate("runs, estimated error %.1e"))
	}
	p.state = state
}

func (p *progress) Write(notice []byte) (int, error) {
	p.close()
	return os.Stderr.Write(notice)
}

// close takes the bar off the screen, until the next update.
func (p *progress) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
