package slurm

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// environment returns the user's, without the variables that would keep opgen
// from following its jobs. Those that its own options override do no harm.
func environment() []string {
	kept := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		switch name, _, _ := strings.Cut(variable, "="); name {
		case "SBATCH_WAIT", // sbatch would fail with any task, as if nothing had been submitted
			"SBATCH_SIGNAL",                // would end a run before its time is up
			"SBATCH_INPUT", "SBATCH_ERROR": // name files of other jobs
			return true
		}
		return strings.HasPrefix(variable, "SQUEUE_") || strings.HasPrefix(variable, "SCANCEL_") // filters
	})
	if clusters := os.Getenv("SBATCH_CLUSTERS"); clusters != "" {
		kept = append(kept, "SLURM_CLUSTERS="+clusters) // so that all commands look where the jobs go
	}
	return kept
}

// call runs one of Slurm's commands.
func call(ctx context.Context, input, program string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdin, cmd.Stderr, cmd.Env = strings.NewReader(input), &stderr, environment()
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s", strings.TrimSpace(fmt.Sprintf("%s: %v\n%s", program, err, &stderr)))
	}
	return string(output), nil
}

// A site's limits on tasks.
type limits struct{ array, queued int }

var limitSetting = regexp.MustCompile(`(MaxArraySize|max_array_tasks|MaxJobCount)\s*=\s*(\d+)`)

func siteLimits(ctx context.Context) (limits, error) {
	config, err := call(ctx, "", "scontrol", "show", "config")
	l := limits{array: 1000, queued: 5000}
	for _, match := range limitSetting.FindAllStringSubmatch(config, -1) {
		if n, _ := strconv.Atoi(match[2]); match[1] == "MaxJobCount" {
			l.queued = min(l.queued, max(1, n/2)) // which all users share
		} else {
			l.array = min(l.array, n)
		}
	}
	if l.array == 0 {
		return l, fmt.Errorf("this cluster has job arrays turned off")
	}
	return l, err
}

func sbatch(ctx context.Context, j *job) error {
	o, tasks := j.Run.Slurm, j.task(len(j.IDs)-1)+1
	args := []string{
		"--job-name=" + j.name(), fmt.Sprintf("--array=0-%d%%%d", tasks-1, j.Throttle),
		"--chdir=" + j.dir, "--output=%a.log", "--open-mode=append", "--requeue",
	}
	limit := o.Time
	if d, err := time.ParseDuration(limit); err == nil {
		limit = fmt.Sprint(int(math.Ceil(d.Minutes())))
	}
	for _, option := range [][2]string{{"partition", o.Partition}, {"account", o.Account}, {"time", limit}, {"mem", o.Memory}} {
		if option[1] != "" {
			args = append(args, "--"+option[0]+"="+option[1])
		}
	}
	if o.CPUs > 0 {
		args = append(args, fmt.Sprint("--cpus-per-task=", o.CPUs))
	}
	script := fmt.Sprintf("#!/bin/bash\nset -e\ncd %s\n%s\nexec %s %s %s \"$SLURM_ARRAY_TASK_ID\"\n",
		quote(filepath.Dir(j.SpecPath)), strings.Join(o.Setup, "\n"), quote(filepath.Join(j.Model.Dir, program)), taskFlag, quote(j.dir))
	_, err := call(ctx, script, "sbatch", append(args, o.Options...)...)
	return err
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// How sbatch says that the queue is full, and that it got no answer, in which
// case the job may exist or not.
var (
	queueFull  = regexp.MustCompile(`(Max|Grp)Submit|temporarily unavailable`)
	unanswered = regexp.MustCompile(`Socket timed out|Unable to contact slurm controller`)
)

type taskName struct {
	job  string
	task int
}

// A state is a task's, as squeue prints it; empty if Slurm knows no such task.
type state string

func (s state) ended() bool {
	return slices.Contains([]state{"", "COMPLETED", "FAILED", "CANCELLED", "TIMEOUT", "OUT_OF_MEMORY", "NODE_FAIL", "BOOT_FAIL", "PREEMPTED", "DEADLINE"}, s)
}

// squeue asks by name, since asking by ID fails once a job has been purged.
func squeue(ctx context.Context, jobs []*job) (map[taskName]state, error) {
	var names []string
	for _, j := range jobs {
		names = append(names, j.name())
	}
	text, err := call(ctx, "", "squeue", "--noheader", "--array", "--all", "--states=all", "--format=%j %K %T", "--name="+strings.Join(names, ","))
	states := map[taskName]state{}
	for line := range strings.Lines(text) {
		var (
			t taskName
			s state
		)
		if _, err := fmt.Sscan(line, &t.job, &t.task, &s); err == nil {
			states[t] = s
		}
	}
	return states, err
}

func scancel(ctx context.Context, j *job, options ...string) error {
	_, err := call(ctx, "", "scancel", append(options, "--name="+j.name())...)
	return err
}
