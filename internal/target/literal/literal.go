// Package literal writes plain data as a Go expression. Bulk goes into a block
// of bytes instead, since a million numbers take the compiler 12 s and over a
// gigabyte as a literal.
package literal

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"
)

const (
	// mostLines is the size up to which data is all literal. Beyond it, nobody reads it.
	mostLines = 1500

	// In larger data, longer lists than these go into the block.
	shortList, shortTable = 16, 256
)

// A Printer writes values. The lists in their fields become variables of their
// own, so that each is stored once, and numbers stand apart from structure.
type Printer struct {
	// Name starts the names of those variables. The code expects Block in the
	// []byte whose name is Name + "Data", and reads it by
	//
	//	func unpack[T int32 | float32 | float64](data []byte, offset, n int) []T
	Name string

	// Block receives the bulk, in little-endian order, after what it holds.
	Block []byte

	large bool
	names map[any]string // of the lists, by what identifies them
	lists []jen.Code
}

// Print returns an expression for the exported part of a value, which consists
// of numbers, strings, structs, slices, pointers to structs and interfaces.
func (p *Printer) Print(value any) jen.Code {
	v := reflect.ValueOf(value)
	p.large = size(v, map[any]bool{}) > mostLines
	return p.print(v, true)
}

// Lists returns the declarations of the lists that the expressions so far refer to.
func (p *Printer) Lists() jen.Code {
	if p.lists == nil {
		return jen.Null()
	}
	return jen.Comment("These are the lists that the above refers to.").Line().Var().Defs(p.lists...)
}

// size estimates the lines that the lists in a value would take, but for those seen.
func size(v reflect.Value, seen map[any]bool) (n int) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return size(v.Elem(), seen)
	case reflect.Struct:
		for _, field := range exported(v.Type()) {
			n += size(v.FieldByIndex(field.Index), seen)
		}
	case reflect.Slice:
		if key := identity(v); key != nil {
			if !seen[key] {
				n, seen[key] = v.Len()/perLine(v.Type().Elem()), true
			}
			return n
		}
		for i := range v.Len() {
			n += size(v.Index(i), seen)
		}
	}
	return n
}

func perLine(element reflect.Type) int {
	switch element.Kind() {
	case reflect.Int, reflect.Int32:
		return 16
	case reflect.Float32, reflect.Float64:
		return 4
	}
	return 1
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

// flat reports whether t is a struct whose fields are strings or fit a float64.
func flat(t reflect.Type) bool {
	if t.Kind() != reflect.Struct {
		return false
	}
	for _, field := range exported(t) {
		if kind := field.Type.Kind(); kind != reflect.Int && kind != reflect.Bool && kind != reflect.String && !numeric(field.Type) {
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
		if !typed {
			return p.print(v.Elem(), false)
		}
		return jen.Op("&").Add(p.print(v.Elem(), true))
	case reflect.Struct:
		return prefix.Add(p.fields(v))
	case reflect.Slice:
		switch element := v.Type().Elem(); {
		case p.large && numeric(element) && v.Len() > shortList:
			return p.pack(v)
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

// identity returns what identifies a list of floats, or a long one of integers or
// of flat structs, and nil for other values. Short lists may be equal by chance,
// which must not change the code, so they are the same only if they share their memory.
func identity(v reflect.Value) any {
	if v.Kind() != reflect.Slice || v.Len() == 0 {
		return nil
	}
	switch element := v.Type().Elem(); {
	case numeric(element) && v.Len() > shortList, flat(element) && v.Len()*element.NumField() > shortList:
		return [2]any{element, digest(v)}
	case numeric(element) && element.Kind() != reflect.Int32:
		return [2]any{v.Pointer(), v.Len()}
	}
	return nil
}

// list returns the variable for a value that has an identity.
func (p *Printer) list(v reflect.Value, role string) (name jen.Code, ok bool) {
	key := identity(v)
	if key == nil {
		return nil, false
	}
	if p.names[key] == "" {
		if p.names == nil {
			p.names = map[any]string{}
		}
		p.names[key] = fmt.Sprint(p.Name, role, len(p.lists))
		p.lists = append(p.lists, jen.Id(p.names[key]).Op("=").Add(p.print(v, true)))
	}
	return jen.Id(p.names[key]), true
}

// digest identifies a list of numbers or of flat structs.
func digest(v reflect.Value) [sha256.Size]byte {
	if numeric(v.Type().Elem()) {
		return sha256.Sum256(encode(nil, v))
	}
	hash := sha256.New()
	for _, field := range exported(v.Type().Elem()) {
		numbers, text := column(v, field)
		hash.Write(encode(text, reflect.ValueOf(numbers)))
	}
	return [sha256.Size]byte(hash.Sum(nil))
}

// encode appends a list of numbers.
func encode(data []byte, v reflect.Value) []byte {
	data, _ = binary.Append(data, binary.LittleEndian, v.Convert(reflect.SliceOf(v.Type().Elem())).Interface()) // its type has a fixed size
	return data
}

// fields writes the fields that are not zero. Each long one starts a line.
func (p *Printer) fields(v reflect.Value) jen.Code {
	var items []jen.Code
	var breaks []bool
	for _, field := range exported(v.Type()) {
		if value := v.FieldByIndex(field.Index); !value.IsZero() {
			code, named := p.list(value, field.Name)
			if !named {
				code = p.print(value, true)
			}
			items = append(items, jen.Id(field.Name).Op(":").Add(code))
			kind := value.Kind()
			breaks = append(breaks, kind == reflect.Pointer || !named && kind == reflect.Slice && !numeric(value.Type().Elem()) && !fitsLine(value) ||
				kind == reflect.Struct && !flat(value.Type()))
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
	n := perLine(v.Type().Elem())
	if len(items) == 0 || n > 1 && len(items) <= n || fitsLine(v) {
		return jen.Values(items...)
	}
	return lines(items, func(i int) bool { return i%n == 0 })
}

// fitsLine reports whether a slice is a few structs that hold a few integers.
func fitsLine(v reflect.Value) bool {
	element := v.Type().Elem()
	return flat(element) && v.Len()*element.NumField() <= 8 &&
		!slices.ContainsFunc(exported(element), func(f reflect.StructField) bool { return f.Type.Kind() != reflect.Int })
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
	p.Block = encode(p.Block, v)
	return jen.Id("unpack").Types(typeOf(v.Type().Elem())).Call(jen.Id(p.Name+"Data"), jen.Lit(offset), jen.Lit(v.Len()))
}

// columns moves a slice of flat structs to the block, field by field.
func (p *Printer) columns(v reflect.Value) jen.Code {
	body := []jen.Code{jen.Id("rows").Op(":=").Make(typeOf(v.Type()), jen.Lit(v.Len()))}
	for _, field := range exported(v.Type().Elem()) {
		numbers, text := column(v, field)
		to, cell := jen.Id("rows").Index(jen.Id("i")).Dot(field.Name), typeOf(field.Type).Call(jen.Id("v"))
		if field.Type.Kind() == reflect.Bool {
			cell = jen.Id("v").Op("!=").Lit(0)
		}
		loop := []jen.Code{to.Clone().Op("=").Add(cell)}
		if field.Type.Kind() == reflect.String {
			rest := "text" + field.Name
			body = append(body, jen.Id(rest).Op(":=").String().Call(jen.Id(p.Name+"Data").Index(jen.Lit(len(p.Block)), jen.Lit(len(p.Block)+len(text)))))
			loop[0] = jen.List(to, jen.Id(rest)).Op("=").List(jen.Id(rest).Index(jen.Empty(), jen.Int().Call(jen.Id("v"))), jen.Id(rest).Index(jen.Int().Call(jen.Id("v")), jen.Empty()))
			p.Block = append(p.Block, text...)
		}
		body = append(body, jen.For(jen.List(jen.Id("i"), jen.Id("v")).Op(":=").Range().Add(p.pack(reflect.ValueOf(numbers)))).Block(loop...))
	}
	return jen.Func().Params().Add(typeOf(v.Type())).Block(append(body, jen.Return(jen.Id("rows")))...).Call()
}

// column returns one field of a slice of flat structs. For strings that is their lengths, and their text.
func column(v reflect.Value, field reflect.StructField) (numbers []float64, text []byte) {
	numbers = make([]float64, v.Len())
	for i := range numbers {
		switch cell := v.Index(i).FieldByIndex(field.Index); {
		case cell.CanFloat():
			numbers[i] = cell.Float()
		case cell.CanInt():
			numbers[i] = float64(cell.Int())
		case cell.Kind() == reflect.String:
			numbers[i], text = float64(cell.Len()), append(text, cell.String()...)
		case cell.Bool():
			numbers[i] = 1
		}
	}
	return numbers, text
}
