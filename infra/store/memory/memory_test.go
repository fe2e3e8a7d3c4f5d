package memory_test

import (
	"testing"

	"github.com/lesionlab/lesionlab/infra/store"
	"github.com/lesionlab/lesionlab/infra/store/memory"
	"github.com/lesionlab/lesionlab/infra/store/storetest"
)

func TestConformance(t *testing.T) {
	storetest.Run(t, func(*testing.T) store.Backend { return &memory.Backend{} })
}
