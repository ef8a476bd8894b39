package table

import (
	"slices"
	"strings"
	"testing"
)

func TestSummariesAreToldFromRuns(t *testing.T) {
	// A star marks the rows that are to be skipped.
	for _, rows := range []string{
		"low,1,1 average,2,4 high,3,9",
		"low,0.1,0.2 average,0.2,0.4 high,0.3,0.6",
		"low,1,1 high,3,9 average,2,4",
		"average,2,4 low,1,1 high,3,9",
		"p10,1,1 average,2,4 p90,3,9",
		"min,1,1 mean,2,4 max,3,9",
		"none,0,1 partial,0.5,2 total,1,7",
		"low,1,1 average,2,4 high,3,9 *Average,2,4.67 *Total:,6,14",
		"steel,1,1 brass,2,4 oak,6,9 *Mean,3,4.666667 *Min,1,1 *Max,6,9 *Stdev,2.6,4",
		"steel,1,1 brass,2,4 oak,6,9 *Total,3,14",
		"steel,1,1 *brass,2, oak,6,9 *Average,3,5",
		"*Total,9,14 *Average,3,4.7 steel,1,1 brass,2,4 oak,6,9",
		"1,1,1 2,2,4 *Sum,3,5 3,3,9 4,5,25 *Sum,8,34 *Avg,4,17 5,1,2 *Sum,12,41",
		"run1,1,1 run2,2,4 run3,3,9 *Average,1.5,2.5",
		",1,1 ,2,4 ,3,9 *Total,7,7",
	} {
		var want, got []int
		for i, row := range strings.Fields(rows) {
			if row[0] == '*' {
				want = append(want, i+2)
			}
		}
		table, err := read("case,a,b_c\n"+strings.NewReplacer(" ", "\n", "*", "").Replace(rows), ab)
		if err != nil {
			t.Fatal(err)
		}
		for _, skipped := range table.Skipped {
			got = append(got, skipped.Line)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: skipped %v", rows, table.Skipped)
		}
	}
}
