// Package literal writes plain data as a Go expression. Bulk goes into a block
// of bytes instead, since a million numbers take the compiler 12 s and over a
// gigabyte as a literal.
package literal

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"
)

const (
	// mostNumbers is the size up to which data is all literal: about a thousand
	// lines, beyond which nobody reads it.
	mostNumbers = 4096

	// In larger data, longer lists than these go into the block.
	shortList, shortTable = 16, 256
)

// A Printer writes one value.
type Printer struct {
	// Variable names the []byte that will hold Block. The expression reads it by
	//
	//	func unpack[T int32 | float32 | float64](data []byte, offset, n int) []T
	Variable string

	// Block receives the bulk, in little-endian order, after what it holds.
	Block []byte

	large bool
}

// Print returns an expression for the exported part of a value, which consists
// of numbers, strings, structs, slices, pointers to structs and interfaces.
func (p *Printer) Print(value any) jen.Code {
	v := reflect.ValueOf(value)
	p.large = count(v) > mostNumbers
	return p.print(v, true)
}

// count returns the number of numbers and strings in a value.
func count(v reflect.Value) (n int) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return count(v.Elem())
	case reflect.Struct:
		for _, field := range exported(v.Type()) {
			n += count(v.FieldByIndex(field.Index))
		}
	case reflect.Slice:
		if numeric(v.Type().Elem()) {
			return v.Len()
		}
		for i := range v.Len() {
			n += count(v.Index(i))
		}
	default:
		return 1
	}
	return n
}

func exported(t reflect.Type) (fields []reflect.StructField) {
	for i := range t.NumField() {
		if field := t.Field(i); field.IsExported() {
			fields = append(fields, field)
		}
	}
	return fields
}

func numeric(t reflect.Type) bool {
	return t.Kind() == reflect.Int32 || t.Kind() == reflect.Float32 || t.Kind() == reflect.Float64
}

// flat reports whether t is a struct whose fields all fit a float64.
func flat(t reflect.Type) bool {
	if t.Kind() != reflect.Struct {
		return false
	}
	for _, field := range exported(t) {
		if kind := field.Type.Kind(); kind != reflect.Int && kind != reflect.Bool && !numeric(field.Type) {
			return false
		}
	}
	return true
}

func typeOf(t reflect.Type) *jen.Statement {
	switch t.Kind() {
	case reflect.Slice:
		return jen.Index().Add(typeOf(t.Elem()))
	case reflect.Pointer:
		return jen.Op("*").Add(typeOf(t.Elem()))
	}
	return jen.Id(t.Name())
}

// print writes a value. Without typed, the context gives its type.
func (p *Printer) print(v reflect.Value, typed bool) jen.Code {
	prefix := jen.Null()
	if typed {
		prefix = typeOf(v.Type())
	}
	switch v.Kind() {
	case reflect.Interface:
		return p.print(v.Elem(), true)
	case reflect.Pointer:
		return jen.Op("&").Add(p.print(v.Elem(), true))
	case reflect.Struct:
		return prefix.Add(p.fields(v))
	case reflect.Slice:
		switch element := v.Type().Elem(); {
		case p.large && numeric(element) && v.Len() > shortList:
			return p.pack(v.Convert(reflect.SliceOf(element)))
		case p.large && flat(element) && v.Len() > shortTable:
			return p.columns(v)
		}
		return prefix.Add(p.elements(v))
	case reflect.Float32, reflect.Float64:
		if x := v.Float(); math.IsInf(x, 0) {
			return typeOf(v.Type()).Call(jen.Qual("math", "Inf").Call(jen.Lit(int(math.Copysign(1, x)))))
		}
		return jen.Op(strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits()))
	case reflect.String:
		return jen.Lit(v.String())
	}
	return jen.Op(fmt.Sprint(v))
}

// fields writes the fields that are not zero. Each list starts a line.
func (p *Printer) fields(v reflect.Value) jen.Code {
	var items []jen.Code
	var breaks []bool
	for _, field := range exported(v.Type()) {
		if value := v.FieldByIndex(field.Index); !value.IsZero() {
			items = append(items, jen.Id(field.Name).Op(":").Add(p.print(value, true)))
			kind := value.Kind()
			breaks = append(breaks, kind == reflect.Slice || kind == reflect.Struct || kind == reflect.Interface)
		}
	}
	if !slices.Contains(breaks, true) {
		return jen.Values(items...)
	}
	return lines(items, func(i int) bool { return i == 0 || breaks[i] || breaks[i-1] })
}

// elements writes several numbers to a line, and anything else on its own.
func (p *Printer) elements(v reflect.Value) jen.Code {
	items := make([]jen.Code, v.Len())
	for i := range items {
		items[i] = p.print(v.Index(i), false)
	}
	perLine := 1
	switch v.Type().Elem().Kind() {
	case reflect.Int, reflect.Int32:
		perLine = 16
	case reflect.Float32, reflect.Float64:
		perLine = 4
	}
	if len(items) == 0 || perLine > 1 && len(items) <= perLine {
		return jen.Values(items...)
	}
	return lines(items, func(i int) bool { return i%perLine == 0 })
}

// lines puts items in braces, over several lines.
func lines(items []jen.Code, starts func(i int) bool) jen.Code {
	list := jen.Op("{")
	for i, item := range items {
		if starts(i) {
			list.Line()
		}
		list.Add(item).Op(",")
	}
	return list.Line().Op("}")
}

// pack moves a slice of numbers to the block.
func (p *Printer) pack(v reflect.Value) jen.Code {
	offset := len(p.Block)
	p.Block, _ = binary.Append(p.Block, binary.LittleEndian, v.Interface()) // its type has a fixed size
	return jen.Id("unpack").Types(typeOf(v.Type().Elem())).Call(jen.Id(p.Variable), jen.Lit(offset), jen.Lit(v.Len()))
}

// columns moves a slice of flat structs to the block, field by field.
func (p *Printer) columns(v reflect.Value) jen.Code {
	body := []jen.Code{jen.Id("rows").Op(":=").Make(typeOf(v.Type()), jen.Lit(v.Len()))}
	for _, field := range exported(v.Type().Elem()) {
		column := make([]float64, v.Len())
		for i := range column {
			if cell := v.Index(i).FieldByIndex(field.Index); cell.Kind() != reflect.Bool {
				column[i] = cell.Convert(reflect.TypeFor[float64]()).Float()
			} else if cell.Bool() {
				column[i] = 1
			}
		}
		cell := typeOf(field.Type).Call(jen.Id("v"))
		if field.Type.Kind() == reflect.Bool {
			cell = jen.Id("v").Op("!=").Lit(0)
		}
		body = append(body, jen.For(jen.List(jen.Id("i"), jen.Id("v")).Op(":=").Range().Add(p.pack(reflect.ValueOf(column)))).Block(
			jen.Id("rows").Index(jen.Id("i")).Dot(field.Name).Op("=").Add(cell)))
	}
	return jen.Func().Params().Add(typeOf(v.Type())).Block(append(body, jen.Return(jen.Id("rows")))...).Call()
}
