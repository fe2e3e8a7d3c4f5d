package tables

import "github.com/lesionlab/lesionlab/models/results"

// groupRows bounds a writer's memory: it holds one row group at a time.
const groupRows = 1 << 17

// run is the part of a series or trace that lies in the current row group.
type run struct {
	results.Condition
	metric         string
	firstReplicate int
	rows           int
}

// runTable gathers a row group of a table that starts with a condition's columns.
type runTable struct {
	file    parquetFile
	encoder chunkEncoder
	runs    []run
	values  []float64
}

// beginGroup starts the gathered row group and writes its condition columns.
func (t *runTable) beginGroup() {
	t.file.beginGroup(len(t.values))
	t.file.writeChunk(runChunk(t.runs, func(r *run) string { return r.Variant }))
	t.file.writeChunk(runChunk(t.runs, func(r *run) string { return r.Damage }))
	t.file.writeChunk(runChunk(t.runs, func(r *run) float64 { return r.Level }))
	t.file.writeChunk(runChunk(t.runs, func(r *run) string { return r.Repair }))
}
