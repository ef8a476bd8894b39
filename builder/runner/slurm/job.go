package slurm

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/gob"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/opgen/opgen/builder/model"
	"github.com/opgen/opgen/builder/spec"
	"github.com/opgen/opgen/builder/store"
)

// A job is one array. Its folder, which has its name, holds all that is known
// about it, so that another process can take it over:
//
//	job         this struct, written before the array is submitted
//	TASK.in     the points of a task
//	TASK.log    what Slurm and the task print
//	out/POINT   a result
//	done/POINT  a result that is stored, or no longer awaited
type job struct {
	SpecPath string
	SpecText []byte
	Run      spec.Run
	Model    model.Prepared
	IDs      []store.ID // of the points, task by task
	Throttle int        // the most tasks that run at once

	dir string
}

// A result is what a task leaves for each of its points.
type result struct {
	model.Result
	In    []float64
	Fatal string // an error that is not the point's fault
}

const jobPrefix = "opgen-"

func (j *job) name() string            { return filepath.Base(j.dir) }
func (j *job) task(point int) int      { return point / j.Run.Slurm.RunsPerTask }
func (j *job) input(task int) string   { return filepath.Join(j.dir, strconv.Itoa(task)+".in") }
func (j *job) log(task int) string     { return filepath.Join(j.dir, strconv.Itoa(task)+".log") }
func (j *job) result(point int) string { return filepath.Join(j.dir, "out", strconv.Itoa(point)) }
func (j *job) done(point int) string   { return filepath.Join(j.dir, "done", strconv.Itoa(point)) }

func (j *job) create() error {
	return cmp.Or(
		os.MkdirAll(filepath.Dir(j.result(0)), 0o777),
		os.MkdirAll(filepath.Dir(j.done(0)), 0o777),
		save(filepath.Join(j.dir, "job"), j))
}

func loadJob(dir string) (*job, error) {
	j := &job{dir: dir}
	return j, load(filepath.Join(dir, "job"), j)
}

// loadJobs returns the jobs that earlier builds have left in a folder.
func loadJobs(dir string) (jobs []*job) {
	names, _ := fs.Glob(os.DirFS(dir), "*/"+jobPrefix+"*")
	for _, name := range names {
		if j, err := loadJob(filepath.Join(dir, name)); err == nil {
			jobs = append(jobs, j)
		} else {
			os.RemoveAll(j.dir) // it was never submitted
		}
	}
	return jobs
}

// listed returns the points that have a file beside the given one.
func listed(file string) map[int]bool {
	points := map[int]bool{}
	entries, _ := os.ReadDir(filepath.Dir(file))
	for _, entry := range entries {
		if point, err := strconv.Atoi(entry.Name()); err == nil {
			points[point] = true
		}
	}
	return points
}

// settle marks a point as dealt with. Even on a full disk a result can be moved.
func (j *job) settle(point int) {
	if os.Rename(j.result(point), j.done(point)) != nil {
		os.WriteFile(j.done(point), nil, 0o666)
	}
}

// tidy removes the jobs in a folder that have nothing more to give, and the
// programs that no job needs.
func tidy(dir, inUse string) {
	needed := map[string]bool{inUse: true}
	for _, j := range loadJobs(dir) {
		if len(listed(j.done(0))) == len(j.IDs) {
			os.RemoveAll(j.dir)
		} else {
			needed[filepath.Dir(j.dir)] = true
		}
	}
	sessions, _ := os.ReadDir(dir)
	for _, session := range sessions {
		if path := filepath.Join(dir, session.Name()); !needed[path] {
			os.RemoveAll(path)
		}
	}
	os.Remove(dir)
}

// Collect hands over the runs that tasks finished while no build was there.
func Collect(dir string, keep func(in []float64, r model.Result) error) error {
	for _, j := range loadJobs(dir) {
		for point := range listed(j.result(0)) {
			var r result
			if load(j.result(point), &r) == nil && r.Out != nil {
				if err := keep(r.In, r.Result); err != nil {
					return err
				}
			}
			j.settle(point)
		}
	}
	tidy(dir, "")
	return nil
}

// save writes a value with a checksum, as a node may fail in mid-write.
func save(path string, value any) error {
	var b bytes.Buffer
	if err := gob.NewEncoder(&b).Encode(value); err != nil {
		return err
	}
	return store.WriteFile(path, binary.BigEndian.AppendUint32(b.Bytes(), crc32.ChecksumIEEE(b.Bytes())))
}

func load(path string, value any) error {
	b, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if n := len(b) - 4; n < 0 || binary.BigEndian.Uint32(b[n:]) != crc32.ChecksumIEEE(b[:n]) {
		return fmt.Errorf("%s is damaged", path)
	}
	return gob.NewDecoder(bytes.NewReader(b)).Decode(value)
}
