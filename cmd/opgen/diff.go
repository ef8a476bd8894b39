package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/opgen/opgen/internal/diff"
	"github.com/opgen/opgen/internal/words"
	"github.com/opgen/opgen/surrogate"
)

var diffCommand = &command{
	name:    "diff",
	args:    "[flags] OLD NEW [DIR]",
	summary: "Show what changed in behaviour between two surrogates",
	details: "OLD and NEW are each a lock file, a folder, a git revision, or REVISION:PATH.\n" +
		"A bare revision stands for the lock of DIR, which is by default the other side's\n" +
		"folder, or else the current one. Movements are relative to an output's spread,\n" +
		"like errors. A limit also fails if some predictions cannot be compared.",
	example: "opgen diff HEAD .\nopgen diff --markdown --fail-above 1e-3 origin/main ./well",
	setup: func(flags *pflag.FlagSet) action {
		asJSON := flags.Bool("json", false, "print JSON")
		markdown := flags.Bool("markdown", false, "print Markdown for a pull request")
		typical := flags.Float64("fail-above", 0, "fail if an output typically moved by more than this `limit`")
		worst := flags.Float64("fail-worst-above", 0, "fail if an output moved anywhere by more than this `limit`")
		return func(ctx context.Context, args []string) error {
			switch {
			case len(args) != 2 && len(args) != 3:
				return usagef("expected OLD and NEW")
			case *asJSON && *markdown:
				return usagef("choose one of --json and --markdown")
			case !(*typical >= 0 && *worst >= 0):
				return usagef("a limit must be 0 or more")
			}
			d, err := compare(ctx, args)
			if err != nil {
				return err
			}
			if *asJSON {
				err = printJSON(d)
			} else if *markdown {
				_, err = fmt.Print(d.Markdown())
			} else {
				_, err = fmt.Print(d.Text())
			}
			if !flags.Changed("fail-above") {
				*typical = math.Inf(1)
			}
			if !flags.Changed("fail-worst-above") {
				*worst = math.Inf(1)
			}
			return errors.Join(err, checkLimits(d, *typical, *worst))
		}
	},
}

func checkLimits(d *diff.Diff, typical, worst float64) error {
	for _, m := range d.Movements {
		if m.Typical > typical {
			return fmt.Errorf("%q typically moved by %s, which is above %g", m.Name, words.Ratio(m.Typical), typical)
		}
		if m.Worst > worst {
			return fmt.Errorf("%q moved by %s at worst, which is above %g", m.Name, words.Ratio(m.Worst), worst)
		}
	}
	if len(d.Gaps) > 0 && !math.IsInf(min(typical, worst), 1) {
		return fmt.Errorf("the limit cannot be checked, as %s", d.Gaps[0])
	}
	return nil
}

func compare(ctx context.Context, args []string) (*diff.Diff, error) {
	dir := "."
	for _, arg := range args[:2] {
		if stat, err := os.Stat(arg); err == nil && stat.IsDir() {
			dir = arg
		} else if err == nil {
			dir = filepath.Dir(arg)
		}
	}
	if len(args) == 3 {
		dir = args[2]
	}
	old, err := loadSide(ctx, args[0], dir)
	if err != nil {
		return nil, err
	}
	next, err := loadSide(ctx, args[1], dir)
	if err != nil {
		return nil, err
	}
	return diff.Compare(old, next), nil
}

// loadSide reads a lock file, a folder's lock, or a lock from git.
func loadSide(ctx context.Context, arg, dir string) (*surrogate.Surrogate, error) {
	if stat, err := os.Stat(arg); err == nil && stat.IsDir() {
		return loadLock([]string{arg})
	} else if err == nil {
		return surrogate.ReadLock(arg)
	}
	object := arg + ":./" + surrogate.LockFile
	if revision, file, found := strings.Cut(arg, ":"); found {
		object, dir = arg, "."
		if path.Ext(file) != path.Ext(surrogate.LockFile) {
			object = revision + ":" + strings.TrimPrefix(strings.TrimSuffix(file, "/")+"/"+surrogate.LockFile, "/")
		}
	}
	var complaint bytes.Buffer
	git := exec.CommandContext(ctx, "git", "cat-file", "blob", "--end-of-options", object)
	git.Dir, git.Stderr = dir, &complaint
	text, err := git.Output()
	if err != nil {
		if cause, _, _ := strings.Cut(complaint.String(), "\n"); cause != "" {
			err = errors.New(strings.TrimPrefix(cause, "fatal: "))
		}
		return nil, fmt.Errorf("%s is no file or folder, and git has no lock for it: %w", arg, err)
	}
	return surrogate.ParseLock(object, text)
}
