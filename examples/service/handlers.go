package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"

	"github.com/opgen/opgen/generated/borehole"
)

// maxBody bounds a request, at about 50,000 points.
const maxBody = 8 << 20

// routes needs no lock and no pool: a generated package is safe for concurrent use.
func routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /flow", handler(flow))
	mux.Handle("POST /flows", handler(flows))
	return mux
}

// flow evaluates one point, given by name in the query.
func flow(r *http.Request) (any, error) {
	var in borehole.Inputs
	query := r.URL.Query()
	for _, p := range []struct {
		name  string
		value *float64
	}{
		{"radius", &in.Radius},
		{"reach", &in.Reach},
		{"upper_transmissivity", &in.UpperTransmissivity},
		{"upper_head", &in.UpperHead},
		{"lower_transmissivity", &in.LowerTransmissivity},
		{"lower_head", &in.LowerHead},
		{"length", &in.Length},
		{"conductivity", &in.Conductivity},
	} {
		texts := query[p.name]
		if len(texts) != 1 {
			return nil, fmt.Errorf("give %s exactly once", p.name)
		}
		var err error
		if *p.value, err = strconv.ParseFloat(texts[0], 64); err != nil {
			return nil, fmt.Errorf("%s is not a number", p.name)
		}
	}
	var out borehole.Outputs
	err := borehole.Predict(&out, &in)
	return map[string]float64{"flow": out.Flow}, err
}

// flows evaluates a batch, which is several times faster for each point.
func flows(r *http.Request) (any, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	var request struct{ Points [][]number }
	if err := json.Unmarshal(body, &request); err != nil {
		return nil, err
	}
	if len(request.Points) == 0 {
		return nil, errors.New(`list at least one point under "points"`)
	}
	// Flattening forgets where a row ends, so each row's length is checked first.
	var in []float64
	for row, point := range request.Points {
		if len(point) != borehole.NumInputs {
			return nil, fmt.Errorf("row %d has %d values instead of %d", row, len(point), borehole.NumInputs)
		}
		for _, v := range point {
			in = append(in, float64(v))
		}
	}
	out := make([]float64, len(request.Points)*borehole.NumOutputs)
	err = borehole.EvalBatch(out, in)
	return map[string][]float64{"flows": out}, err
}

// A number refuses null, which encoding/json would leave as 0.
type number float64

func (n *number) UnmarshalJSON(text []byte) error {
	v, err := strconv.ParseFloat(string(text), 64)
	if err != nil {
		return fmt.Errorf("%.40s is not a number", text)
	}
	*n = number(v)
	return nil
}

// A handler returns its reply, or what is wrong with the request.
type handler func(*http.Request) (any, error)

// A refusal is the reply to a bad request. If a value is out of range it says
// which, so that the caller can turn to the model itself.
type refusal struct {
	Error string    `json:"error"`
	Input string    `json:"input,omitempty"`
	Row   *int      `json:"row,omitempty"`
	Range []float64 `json:"range,omitempty"`
}

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxBody)
	reply, err := h(r)
	status := http.StatusOK
	if outside, ok := errors.AsType[*borehole.RangeError](err); ok {
		status, reply = http.StatusUnprocessableEntity, refusal{err.Error(), outside.Name, &outside.Row, []float64{outside.Lo, outside.Hi}}
	} else if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		status, reply = http.StatusRequestEntityTooLarge, refusal{Error: err.Error()}
	} else if err != nil {
		status, reply = http.StatusBadRequest, refusal{Error: err.Error()}
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	json.NewEncoder(w).Encode(reply) // it fails only if the client has gone
}
