package e2e

import (
	"maps"
	"testing"

	"github.com/lesionlab/lesionlab/internal/testserver"
)

func TestAnUnreachableServerIsNamed(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.run("shapes.yaml")
	files, objects := l.files("."), l.files(l.store)
	complaints := map[*process]string{}
	for address, cause := range map[string]string{testserver.Refused(t): "refused", testserver.Silent(t): "no answer"} {
		for _, command := range [][]string{{"run", "shapes.yaml"}, {"worker"}} {
			complaints[l.withEnv("LESIONLAB_TEMPORAL="+address).start(command...)] = "Temporal at " + address + ": .*" + cause
		}
		onS3 := l.withEnv(testserver.AWSEnv("http://" + address)...).withStore("s3://bucket/prefix")
		for _, command := range [][]string{{"run", "shapes.yaml"}, {"check", "shapes.yaml"}, {"worker", "--temporal", address}} {
			complaints[onS3.start(command...)] = "store s3://bucket/prefix: .*" + address
		}
	}
	for command, complaint := range complaints {
		command.fails(1, complaint)
	}
	if !maps.Equal(l.files("."), files) || !maps.Equal(l.files(l.store), objects) {
		t.Error("the results or the store changed")
	}
}
