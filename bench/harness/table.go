package harness

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/opgen/opgen/internal/words"
)

// Table starts a Markdown table under a paragraph. Bars divide its columns.
func Table(paragraph, columns string) {
	fmt.Printf("\n%s\n\n| %s |\n|%s\n", paragraph, columns, strings.Repeat("---|", strings.Count(columns, "|")+1))
}

// Row prints a row of a table. A []float64 fills a cell for each number.
func Row(cells ...any) {
	for _, cell := range cells {
		switch cell := cell.(type) {
		case float64:
			fmt.Print("| ", Number(cell), " ")
		case []float64:
			for _, v := range cell {
				fmt.Print("| ", Number(v), " ")
			}
		default:
			fmt.Print("| ", cell, " ")
		}
	}
	fmt.Println("|")
}

// Number gives as many digits as a measurement deserves. Zero, which stands
// for one that was not taken, is blank.
func Number(v float64) string {
	switch {
	case v == 0:
		return ""
	case math.Abs(v) < 0.01:
		return fmt.Sprintf("%.1e", v)
	case v < 100:
		return strconv.FormatFloat(v, 'g', 3, 64)
	}
	return words.Integer(int(math.Round(v)))
}
