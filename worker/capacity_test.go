package worker

import "testing"

func TestCapacityFitsCoresAndMemory(t *testing.T) {
	for _, c := range []struct {
		cores int
		bytes int64
		slots int
	}{{8, 64 << 30, 8}, {64, 4 << 30, 12}, {8, 512 << 20, 1}, {1, 1 << 40, 1}} {
		got := CapacityOf(c.cores, c.bytes)
		if got.Slots != c.slots || got.BlockBytes <= 0 || ownBytes+got.BlockBytes+got.CacheBytes > c.bytes {
			t.Errorf("%d cores and %d MiB give %+v, want %d slots within that", c.cores, c.bytes>>20, got, c.slots)
		}
	}
}
