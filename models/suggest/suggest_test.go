package suggest

import "testing"

func TestNearest(t *testing.T) {
	candidates := []string{"replicates", "repair", "seed", "prune"}
	for word, want := range map[string]string{
		"replicats": "replicates", "Seed": "seed", "repairs": "repair", "pruning": "", "pruned": "prune", "x": "", "colour": "",
	} {
		if got := Nearest(word, candidates); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", word, got, want)
		}
	}
}
