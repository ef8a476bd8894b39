//go:build integration

package report

import (
	"bytes"
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/opgen/opgen/internal/testtool"
)

// open shows a page in headless Chromium, and returns the lines of its console
// and whatever else the page asked its server for. The page's own policy blocks
// requests to any server, and each that it blocks is a line of the console.
func open(t *testing.T, page string) (console, requests []string) {
	chromium := testtool.Require(t, "chromium")
	var mu sync.Mutex
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			w.Write([]byte(page))
			return
		}
		mu.Lock()
		defer mu.Unlock()
		requests = append(requests, r.URL.Path)
	}))
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--user-data-dir=" + t.TempDir(), "--enable-logging=stderr", "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var log bytes.Buffer
	browser := exec.CommandContext(ctx, chromium, append(args, server.URL)...)
	browser.Stderr = &log
	dom, err := browser.Output()
	server.Close()
	if err != nil || bytes.Count(dom, []byte("<figure>")) != strings.Count(page, "<figure>") {
		t.Fatalf("the page did not load: %v\n%s", err, &log)
	}
	return regexp.MustCompile(`.*:CONSOLE.*`).FindAllString(log.String(), -1), requests
}

func TestBrowser(t *testing.T) {
	page := checkedPage(t, example())
	if console, requests := open(t, page); console != nil || requests != nil {
		t.Errorf("console: %q\nrequests: %q", console, requests)
	}

	// Both checks can fail: by the policy if it is there, and else by the server.
	spoilt := strings.Replace(page, "</body>", hostile, 1)
	if console, _ := open(t, spoilt); len(console) < 2 {
		t.Errorf("a script and an outside image left only %q on the console", console)
	}
	if _, requests := open(t, strings.Replace(spoilt, "Content-Security-Policy", "", 1)); !slices.Contains(requests, "/missing.png") {
		t.Errorf("an outside image made only the requests %q", requests)
	}
}
