package worker

import (
	"cmp"
	"runtime"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/pbnjay/memory"
)

const (
	// ownBytes is what the program needs before it runs a block.
	ownBytes = 150 << 20
	// A block seldom needs more than leastPerSlot. Only very large networks reach mostPerSlot.
	leastPerSlot = 200 << 20
	mostPerSlot  = 850 << 20
	mostCache    = 1 << 30
)

// Capacity is how much a worker takes on.
type Capacity struct {
	// Slots is the number of blocks that run at once, as long as they need no more than BlockBytes together.
	Slots      int
	BlockBytes int64
	CacheBytes int64
	// MemoryBytes is all that the process may use.
	MemoryBytes int64
}

// CapacityOf divides cores and bytes of memory. Zero stands for what the machine or container allows.
func CapacityOf(cores int, bytes int64) Capacity {
	c := Capacity{MemoryBytes: cmp.Or(bytes, availableMemory())}
	spare := max(c.MemoryBytes-ownBytes, leastPerSlot)
	c.CacheBytes = min(spare/8, mostCache)
	forBlocks := (spare - c.CacheBytes) * 3 / 4 // the rest is for garbage
	c.Slots = min(cmp.Or(cores, runtime.GOMAXPROCS(0)), max(int(forBlocks/leastPerSlot), 1))
	c.BlockBytes = min(forBlocks, int64(c.Slots)*mostPerSlot)
	return c
}

func availableMemory() int64 {
	bytes := cmp.Or(memory.TotalMemory(), 1<<40) // 0 where it is unknown
	if limit, err := memlimit.FromCgroup(); err == nil {
		bytes = min(bytes, limit)
	}
	return int64(bytes)
}
