package report

import (
	"slices"
	"strings"
	"testing"
)

func TestAGroupOfTablesStopsAtItsLimitAndSaysSo(t *testing.T) {
	long := table{header: []string{"Score"}, rows: slices.Repeat([][]cell{{{text: "1"}}}, maxRows-1)}
	var p page
	p.writeGroup("", []table{long, long, long})
	written := string(p.Bytes())
	if rows := strings.Count(written, "<tr><td"); rows != maxRows || !strings.Contains(written, "the first 5000 of 14997 rows") || !strings.Contains(written, "(1 of 4999 rows)") {
		t.Errorf("the page has %d rows, and begins %.200s", rows, written)
	}
}
