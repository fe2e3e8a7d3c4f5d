// Command generate writes the examples' synthetic data and their schema into the working directory.
package main

import (
	"encoding/json"
	"log"
	"os"
	"path/filepath"

	"github.com/lesionlab/lesionlab/models/study"
	"github.com/lesionlab/lesionlab/worker"
)

func main() {
	schema, err := json.MarshalIndent(study.Schema(worker.Families()), "", "  ")
	check(err)
	write("lesionlab.schema.json", append(schema, '\n'))
	writeFaces()
	writeWeights()
	writeCohort()
	writeEvokedCohort()
	writeObservations()
	writeOutcomes()
}

func write(path string, content []byte) {
	check(os.MkdirAll(filepath.Dir(path), 0o777))
	check(os.WriteFile(path, content, 0o666))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
