package dataset

import (
	"reflect"
	"testing"
)

func TestATableWithoutArraysKeepsItsBytes(t *testing.T) {
	const want = `{"Rows":2,"Width":0,"Height":0,"Columns":[{"Name":"x","Size":1}]}` + "\n\x00\x01"
	table := Table{Columns: []Column{{Name: "x", Numbers: []float64{0, 1}}}}
	if got, err := table.Encode(); err != nil || string(got) != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestArraysSurviveEncoding(t *testing.T) {
	want := &Table{
		Columns: []Column{{Name: "x", Numbers: []float64{0.5}}},
		Arrays:  []Array{{"w", []int{2, 1}, []float32{-1.5, 1e-45}}, {"scalar", nil, []float32{3}}},
	}
	encoded, err := want.Encode()
	if err != nil {
		t.Fatal(err)
	}
	if got, err := Decode(encoded); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := Decode(encoded[:len(encoded)-1]); err == nil {
		t.Error("a truncated table was decoded")
	}
}
