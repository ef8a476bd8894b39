package model

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/opgen/opgen/builder/model/deck"
	"github.com/opgen/opgen/builder/spec"
)

func formatLine(point []float64) (line []byte) {
	for _, v := range point {
		line = append(deck.AppendExact(line, v), ' ')
	}
	return append(line[:len(line)-1], '\n')
}

var (
	// Fortran writes D for E, and drops the letter to fit three digits.
	fortranNumber = regexp.MustCompile(`^([-+]?[\d.]+)[dD]([-+]?\d+)$|^([-+]?\d*\.\d*)([-+]\d{3})$`)
	foreignNaN    = regexp.MustCompile(`(?i)^[-+]?nan(\(.*)?$`)
	decimalComma  = regexp.MustCompile(`^[-+]?\d+,\d[^.,]*$`)
)

// parseNumber reads a number as C, Fortran and Python write it.
func parseNumber(word string) (float64, bool) {
	v, err := strconv.ParseFloat(word, 64)
	if err == nil || errors.Is(err, strconv.ErrRange) {
		return v, true
	}
	if match := fortranNumber.FindStringSubmatch(word); match != nil {
		return parseNumber(match[1] + match[3] + "e" + match[2] + match[4])
	}
	return math.NaN(), foreignNaN.MatchString(word)
}

func separates(r rune) bool {
	return unicode.IsSpace(r) || r == ',' || r == ';' || r == '[' || r == ']'
}

// fill copies numbers to out, if there are as many.
func fill(out, numbers []float64) error {
	if copy(out, numbers); len(numbers) != len(out) {
		return fmt.Errorf("has %d numbers, but the outputs need %d", len(numbers), len(out))
	}
	return nil
}

// readLines reads the lines that hold nothing but numbers. The others are the
// solver's log.
func readLines(out []float64, text string) error {
	numbers, mixed := make([]float64, 0, len(out)), false
	for line := range strings.Lines(text) {
		start := len(numbers)
		for word := range strings.FieldsFuncSeq(line, separates) {
			v, ok := parseNumber(word)
			if !ok {
				numbers, mixed = numbers[:start], mixed || strings.ContainsAny(line, "0123456789")
				break
			}
			numbers = append(numbers, v)
		}
	}
	err := fill(out, numbers)
	if err != nil && mixed {
		err = fmt.Errorf("%w (lines with other text do not count)", err)
	}
	return err
}

// readAfter reads each output's values after the last occurrence of its label.
func readAfter(out []float64, text string, s *spec.Spec) error {
	for _, output := range s.Outputs {
		label := s.Model.After[output.Name]
		at := strings.LastIndex(text, label)
		if at < 0 {
			return fmt.Errorf("does not hold %q", label)
		}
		numbers, err := leadingNumbers(strings.TrimLeft(text[at+len(label):], " \t=:"), output.Size())
		if err == nil {
			err = fill(out[:output.Size()], numbers)
		}
		if err != nil {
			return fmt.Errorf("after %q %w", label, err)
		}
		out = out[output.Size():]
	}
	return nil
}

// leadingNumbers returns up to n numbers from the start of a text.
func leadingNumbers(text string, n int) (numbers []float64, err error) {
	for field := range strings.FieldsSeq(text) {
		if decimalComma.MatchString(field) {
			return nil, fmt.Errorf("has %.40q, which may be one number or two; make the solver write decimal points", field)
		}
		for word := range strings.FieldsFuncSeq(field, separates) {
			v, ok := parseNumber(word)
			if !ok {
				return nil, fmt.Errorf("has %.40q in place of a number", word)
			}
			if numbers = append(numbers, v); len(numbers) == n {
				return numbers, nil
			}
		}
	}
	return numbers, nil
}
