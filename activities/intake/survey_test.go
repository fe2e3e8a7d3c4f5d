package intake

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/models/study"
)

func liveBytes() int {
	var memory runtime.MemStats
	runtime.GC()
	runtime.GC() // the first leaves what pools hold
	runtime.ReadMemStats(&memory)
	return int(memory.HeapAlloc)
}

// The reader of text holds all its samples, so nothing that outlives it may point into it.
func TestAnExaminedCohortHoldsNoSamples(t *testing.T) {
	const people, rows, mostBytesEach = 30, 5000, 8 << 10
	folder, manifest, random := t.TempDir(), "path,subject,rate_hz\n", rand.New(rand.NewPCG(1, 2))
	for person := range people {
		text := []byte("Fz,Cz,Pz,Oz\n")
		for range rows {
			text = fmt.Appendf(text, "%d,%d,%d,%d\n", random.IntN(99), random.IntN(99), random.IntN(99), random.IntN(99))
		}
		must(t, os.WriteFile(filepath.Join(folder, fmt.Sprint(person, ".csv")), text, 0o600))
		manifest += fmt.Sprintf("%d.csv,s%[1]d,250\n", person)
	}
	must(t, os.WriteFile(filepath.Join(folder, "cohort.csv"), []byte(manifest), 0o600))
	request, err := study.ParseRequest("cohort.csv", nil)
	must(t, err)
	before := liveBytes()
	examined, err := (&Examiner{Folder: files.Local(folder)}).Examine(t.Context(), request)
	must(t, err)
	if each := (liveBytes() - before) / people; each > mostBytesEach || len(examined.members) != people {
		t.Errorf("%d recordings hold %d bytes each", len(examined.members), each)
	}
}
