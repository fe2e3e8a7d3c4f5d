package e2e

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// smallDisk mounts a file system of 4 MiB until the test ends.
func smallDisk(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	if err := syscall.Mount("tmpfs", folder, "tmpfs", 0, "size=4m"); err != nil {
		t.Skipf("filling a disk needs the right to mount a tmpfs: %v", err)
	}
	t.Cleanup(func() {
		if err := syscall.Unmount(folder, syscall.MNT_DETACH); err != nil {
			t.Error(err)
		}
	})
	return folder
}

// fill leaves only so many pages free on a disk, until the returned function is called.
func (l lab) fill(disk string, pages int) (free func()) {
	l.Helper()
	ballast := filepath.Join(disk, "ballast")
	if err := os.WriteFile(ballast, make([]byte, 5<<20), 0o666); !errors.Is(err, syscall.ENOSPC) {
		l.Fatalf("the disk did not fill: %v", err)
	}
	l.must(os.Truncate(ballast, int64(len(l.read(ballast))-pages*os.Getpagesize())))
	return func() { l.must(os.Remove(ballast)) }
}

func TestAFullStoreDamagesNothing(t *testing.T) {
	t.Parallel()
	disk := smallDisk(t)
	l := newLab(t).withStore(filepath.Join(disk, "store"))
	l.run("random.yaml")
	changed := l.noteObjects()
	for _, pages := range []int{0, 7} { // full from the start, and full half-way
		free := l.fill(disk, pages)
		l.startRun("shapes.yaml").fails(1, "store "+l.store+": .*no space left on device")
		free()
	}
	got := l.run("shapes.yaml")
	l.wantSameResults(got, l.fresh("shapes.yaml"))
	if got.Blocks.Reused == 0 || len(changed()) > 0 {
		t.Errorf("stored work was lost: blocks are %+v, and %q changed", got.Blocks, changed())
	}
}

func TestAFullResultsDiskDamagesNothing(t *testing.T) {
	t.Parallel()
	disk, l := smallDisk(t), newLab(t)
	old, fresh := filepath.Join(disk, "old"), filepath.Join(disk, "new")
	l.run("shapes.yaml", "--out", old)
	free := l.fill(disk, 3)
	before := l.files(disk)
	for _, out := range []string{old, fresh} {
		l.startRun("shapes.yaml", "--set", "seed=2", "--out", out).fails(1, "cannot write the results to "+out+": no space left on device")
	}
	if _, err := os.Stat(fresh); err == nil || !maps.Equal(l.files(disk), before) {
		t.Error("the failed runs changed the disk")
	}
	free()
	l.wantComputed(l.run("shapes.yaml", "--set", "seed=2", "--out", old), 0)
}
