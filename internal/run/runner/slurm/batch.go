package slurm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"slices"
	"time"

	"github.com/opgen/opgen/internal/run/model"
	"github.com/opgen/opgen/internal/run/store"
)

const (
	// Looks at the files and at the queue grow rarer as a batch ages.
	leastLook, mostLook = 100 * time.Millisecond, 10 * time.Second
	leastPoll, mostPoll = 5 * time.Second, time.Minute

	// lag is how long a network file system may hide a finished task's result.
	lag = 90 * time.Second

	// resubmissions is how often a task is sent again through no fault of its point.
	resubmissions = 3
)

// A batch is one call of Run. Each of its points waits to be submitted, is
// awaited from a job, or is finished.
type batch struct {
	*Cluster
	points [][]float64
	done   func(int, model.Result) bool

	waiting   []int
	awaited   map[*job]map[int]int // from a point's number in the job to its index
	strikes   map[int]int          // tasks lost, by index
	completed map[taskName]time.Time
	full      bool // the queue takes no more until the next poll
	stopped   bool
	err       error
}

// attach takes over the tasks that an earlier build left in the queue.
func (b *batch) attach(ctx context.Context) error {
	unassigned := map[store.ID]int{}
	for i, point := range b.points {
		unassigned[store.PointID(point)] = i
	}
	if jobs := loadJobs(b.dir); len(jobs) > 0 {
		states, err := squeue(ctx, jobs)
		if err != nil {
			return err
		}
		for _, j := range jobs {
			finished, settled := listed(j.result(0)), listed(j.done(0))
			for point, id := range j.IDs {
				switch i, wanted := unassigned[id]; {
				case settled[point]:
				case !finished[point] && states[taskName{j.name(), j.task(point)}].ended():
					j.abandon(point)
				case wanted:
					b.await(j, point, i)
					delete(unassigned, id)
				}
			}
		}
	}
	if n := len(b.points) - len(unassigned); n > 0 {
		b.noticef("Re-attached to %d runs on Slurm.", n)
	}
	b.waiting = slices.Sorted(maps.Values(unassigned))
	return nil
}

func (b *batch) await(j *job, point, i int) {
	if b.awaited[j] == nil {
		b.awaited[j] = map[int]int{}
	}
	b.awaited[j][point] = i
}

func (b *batch) release(j *job, point int) {
	if delete(b.awaited[j], point); len(b.awaited[j]) == 0 {
		delete(b.awaited, j)
	}
}

func (b *batch) fail(err error) { b.stopped, b.err = true, cmp.Or(b.err, err) }

func (b *batch) follow(ctx context.Context) error {
	start, polled, withdrawn := time.Now(), time.Now(), false
	for {
		b.harvest()
		for !b.stopped && !b.full && b.submit(ctx) {
		}
		if ctx.Err() != nil {
			b.cancel()
			return context.Cause(ctx)
		}
		if len(b.awaited) == 0 && (b.stopped || len(b.waiting) == 0) {
			return b.err
		}
		if b.stopped && !withdrawn {
			withdrawn, polled = true, time.Time{}
			for j := range b.awaited {
				scancel(ctx, j, "--state=PENDING")
			}
		}
		age := time.Since(start)
		if time.Since(polled) >= min(max(age/10, leastPoll), mostPoll) {
			b.poll(ctx)
			polled, b.full = time.Now(), false
		}
		select {
		case <-time.After(min(max(age/50, leastLook), mostLook)):
		case <-ctx.Done():
		}
	}
}

// submit sends the next array, and reports whether another may follow.
func (b *batch) submit(ctx context.Context) bool {
	queued, free := 0, cmp.Or(b.spec.Run.Workers, math.MaxInt32)
	for j, points := range b.awaited {
		tasks := map[int]bool{}
		for point := range points {
			tasks[j.task(point)] = true
		}
		queued, free = queued+len(tasks), free-min(len(tasks), j.Throttle)
	}
	perTask := b.spec.Run.Slurm.RunsPerTask
	tasks := min((len(b.waiting)+perTask-1)/perTask, b.limits.array, b.limits.queued)
	if tasks == 0 || queued+tasks > b.limits.queued || free < min(tasks, (b.spec.Run.Workers+1)/2) {
		return false
	}
	chosen := b.waiting[:min(tasks*perTask, len(b.waiting))]
	points := make([][]float64, len(chosen))
	for point, i := range chosen {
		points[point] = b.points[i]
	}
	j, err := b.newJob(points, min(tasks, free))
	if err != nil {
		b.fail(err)
		return false
	}
	switch err := sbatch(ctx, j); {
	case err == nil:
	case ctx.Err() != nil || unanswered.MatchString(err.Error()):
		b.full = true // and the next poll shows whether the job exists
	case queueFull.MatchString(err.Error()):
		j.remove()
		b.limits.array, b.full = (tasks+1)/2, queued > 0 || tasks == 1
		if queued > 0 {
			b.limits.queued = queued + b.limits.array
		} else if tasks == 1 {
			b.noticef("Waiting for room in Slurm's queue.")
		}
		return true
	default:
		j.remove()
		b.fail(b.spec.Errorf(&b.spec.Run.Slurm, "%v", err))
		return false
	}
	for point, i := range chosen {
		b.await(j, point, i)
	}
	b.waiting = b.waiting[len(chosen):]
	return ctx.Err() == nil
}

// harvest hands over the results that have arrived.
func (b *batch) harvest() {
	for j, points := range b.awaited {
		for point := range listed(j.result(0)) {
			if _, awaited := points[point]; awaited {
				_ = b.receive(j, point) // poll deals with a result that stays unreadable
			}
		}
	}
}

// receive hands over the result of an awaited point, unless it cannot be read.
func (b *batch) receive(j *job, point int) error {
	var r result
	if err := load(j.result(point), &r); err != nil {
		return err
	}
	i := b.awaited[j][point]
	b.release(j, point)
	if r.Fatal != "" {
		b.fail(errors.New("on Slurm: " + r.Fatal))
	} else if !b.done(i, r.Result) {
		if b.stopped = true; r.Out != nil {
			return nil // it may not be stored, so it is left to Collect
		}
	}
	j.settle(point)
	return nil
}

// poll deals with the tasks that have ended without all their results.
func (b *batch) poll(ctx context.Context) {
	if len(b.awaited) == 0 {
		return
	}
	states, err := squeue(ctx, slices.Collect(maps.Keys(b.awaited)))
	if err != nil {
		if ctx.Err() == nil {
			b.noticef("Still waiting for Slurm: %v", err)
		}
		return
	}
	lost, completed := map[state]int{}, map[taskName]time.Time{}
	for j, points := range b.awaited {
		for point, i := range points {
			t := taskName{j.name(), j.task(point)}
			s := states[t]
			if !s.ended() {
				continue
			}
			err := b.receive(j, point)
			if err == nil {
				continue
			}
			unreadable := !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, errDamaged)
			if s == "COMPLETED" || unreadable {
				if completed[t] = cmp.Or(b.completed[t], time.Now()); time.Since(completed[t]) < lag {
					continue
				}
			}
			if unreadable {
				b.release(j, point)
				b.fail(fmt.Errorf("a result from Slurm is kept for the next build, as it cannot be read: %w", err))
			} else if b.lose(j, point, i, s) {
				lost[cmp.Or(s, "unknown")]++
			}
		}
	}
	b.completed = completed
	slices.Sort(b.waiting)
	for s, n := range lost {
		b.noticef("Slurm reports tasks as %s; submitting %d of the runs again.", s, n)
	}
}

// lose reports whether a point is to be submitted again. It is the point's
// fault if it had a task's time or memory to itself, and ran out of them.
func (b *batch) lose(j *job, point, i int, s state) bool {
	b.release(j, point)
	j.abandon(point)
	first := point%j.Run.Slurm.RunsPerTask == 0
	if first {
		b.strikes[i]++
	}
	log, _ := os.ReadFile(j.log(j.task(point)))
	switch retries := b.spec.Run.Retries; {
	case b.stopped:
	case first && (s == "TIMEOUT" || s == "OUT_OF_MEMORY") && b.strikes[i] > retries:
		failure := &model.Failure{Cause: "Slurm ended its task: " + string(s), Output: model.LastLines(log)}
		b.stopped = !b.done(i, model.Result{Failure: failure})
	case b.strikes[i] > retries+resubmissions:
		b.fail(fmt.Errorf("a Slurm task ended %d times without a result, the last time as %s:\n%s", b.strikes[i], cmp.Or(s, "unknown"),
			cmp.Or(model.LastLines(log), "It printed nothing. The compute nodes must see "+b.dir+" under that path")))
	default:
		b.waiting = append(b.waiting, i)
		return true
	}
	return false
}

// cancel ends the jobs, and keeps what they have finished.
func (b *batch) cancel() {
	ctx, stop := context.WithTimeout(context.Background(), time.Minute)
	defer stop()
	for j := range b.awaited {
		if err := scancel(ctx, j); err != nil {
			b.noticef("The Slurm job %s is left for the next build: %v", j.name(), err)
			delete(b.awaited, j)
		}
	}
	b.harvest()
	for j, points := range b.awaited {
		for point := range points {
			j.abandon(point)
		}
	}
}
