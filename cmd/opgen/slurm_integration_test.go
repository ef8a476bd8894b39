//go:build integration && linux

package main

import "testing"

// One task fails after it has written its result, so sbatch --wait would fail too.
func TestSlurmIgnoresHarmfulVariables(t *testing.T) {
	requireSlurm(t)
	for name, value := range map[string]string{
		"SBATCH_WAIT": "1", "SBATCH_INPUT": "absent", "SBATCH_ERROR": "absent/errors", "SQUEUE_USERS": "nobody",
		"SBATCH_JOB_NAME": "mine", "SBATCH_ARRAY_INX": "7", "SBATCH_OUTPUT": "absent/output",
	} {
		t.Setenv(name, value)
	}
	s := newLoggedTrial(t, `max_runs: 6
holdout: 0
batch: 6
run: {slurm: {setup: ['exec() { "$@"; [ $SLURM_ARRAY_TASK_ID != 0 ]; }']}}`)
	s.generate()
	if all, _ := s.calls(); all != s.stored() {
		t.Errorf("%d of %d runs are stored", s.stored(), all)
	}
}
