package onnx

import (
	"encoding/binary"

	"google.golang.org/protobuf/encoding/protowire"
)

// Field numbers and constants of onnx.proto, by message.
const (
	modelIRVersion, modelProducer, modelDoc, modelGraph, modelOpset = 1, 2, 6, 7, 8
	graphNode, graphName, graphInitializer, graphInput, graphOutput = 1, 2, 5, 11, 12
	nodeInput, nodeOutput, nodeOperator, nodeAttribute              = 1, 2, 4, 5
	attributeName, attributeInt, attributeInts, attributeType       = 1, 3, 8, 20
	tensorDims, tensorType, tensorName, tensorRawData               = 1, 2, 8, 9
	valueName, valueType                                            = 1, 2
	typeTensor, typeElement, typeShape                              = 1, 1, 2
	shapeDim, dimValue, dimParam                                    = 1, 1, 2
	opsetVersion                                                    = 2

	typeInt, typeInts                         = 2, 7     // of attributes
	elementFloat, elementInt64, elementDouble = 1, 7, 11 // of tensors

	irVersion, opset = 7, 13
)

// A message is an encoded protocol buffer. Its methods append a field.
type message []byte

func (m message) int(field protowire.Number, v int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(v))
}

func (m message) bytes(field protowire.Number, v []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), v)
}

func (m message) string(field protowire.Number, v string) message { return m.bytes(field, []byte(v)) }

func intAttribute(name string, v int) message {
	return message{}.string(attributeName, name).int(attributeType, typeInt).int(attributeInt, v)
}

func intsAttribute(name string, values ...int) message {
	m := message{}.string(attributeName, name).int(attributeType, typeInts)
	for _, v := range values {
		m = m.int(attributeInts, v)
	}
	return m
}

// tensor encodes a slice of numbers of a fixed size.
func tensor(name string, element int, values any, dims ...int) message {
	m := message{}.string(tensorName, name).int(tensorType, element)
	for _, dim := range dims {
		m = m.int(tensorDims, dim)
	}
	data, _ := binary.Append(nil, binary.LittleEndian, values) // fails only for other types
	return m.bytes(tensorRawData, data)
}

// batchOf declares a matrix of any number of rows.
func batchOf(name string, element, columns int) message {
	shape := message{}.
		bytes(shapeDim, message{}.string(dimParam, "batch")).
		bytes(shapeDim, message{}.int(dimValue, columns))
	matrix := message{}.int(typeElement, element).bytes(typeShape, shape)
	return message{}.string(valueName, name).bytes(valueType, message{}.bytes(typeTensor, matrix))
}
