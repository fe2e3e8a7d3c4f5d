// Command cohort writes a made-up EEG cohort the size of OpenNeuro's ds004504, and a study of it.
//
//	go run ./bench/cohort DIR
package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/lesionlab/lesionlab/infra/formats/edf"
	"github.com/lesionlab/lesionlab/internal/synthetic"
)

const (
	people, rate, seconds = 88, 500, 13 * 60

	study = `replicates: 10
model: {kind: reservoir}
task: {kind: classify, data: {cohort: cohort.csv, label: group}}
`
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: go run ./bench/cohort DIR")
	}
	check(os.MkdirAll(os.Args[1], 0o777))
	write := func(name string, content []byte) {
		check(os.WriteFile(filepath.Join(os.Args[1], name), content, 0o666))
	}
	manifest := "path,subject,group\n"
	for i := range people {
		var file bytes.Buffer
		check(edf.Write(&file, synthetic.Person{Seed: uint64(i), Slowing: 0.3 * float64(i%2)}.Rest(0, synthetic.Electrodes, rate, seconds)))
		write(fmt.Sprintf("%02d.edf", i), file.Bytes())
		manifest += fmt.Sprintf("%02d.edf,%[1]d,%s\n", i, []string{"typical", "slowed"}[i%2])
	}
	write("cohort.csv", []byte(manifest))
	write("study.yaml", []byte(study))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
