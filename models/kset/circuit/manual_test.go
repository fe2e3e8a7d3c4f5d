package circuit

import (
	"os"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/settings"
)

func TestTheManualsExampleBuilds(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/ksets.md")
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(manual), "```yaml")
	example, _, _ = strings.Cut(example, "```")
	document, err := settings.Parse("ksets.md", []byte(example))
	if err != nil {
		t.Fatal(err)
	}
	var model struct {
		Kind string `json:"kind"`
		Settings
	}
	if err := document.Decode("model", &model); err != nil {
		t.Fatal(err)
	}
	c, err := model.Build(4)
	if err != nil {
		t.Fatal(err)
	}
	if len(c.Cells) != 33 || len(c.Units) != 9 || len(c.Links) != 92 || c.Inputs[3].Name != "P[3].A.E1" {
		t.Errorf("%+v", c)
	}
}
