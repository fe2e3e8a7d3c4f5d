package e2e

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// Each script starts in a copy of testdata/project, which is also its home and holds its store.
func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: "testdata/scripts",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, environment(env.WorkDir)...)
			return os.CopyFS(env.WorkDir, os.DirFS("testdata/project"))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"refused": refused},
	})
}

// refused is the script command "refused PATTERN ARGUMENT...". Given the arguments, lesionlab must
// exit with 2 and one message that matches, and leave every file as it was.
func refused(script *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		script.Fatalf("usage: refused PATTERN ARGUMENT...")
	}
	files := func() map[string]string {
		files, err := readFiles(script.Getenv("WORK"))
		script.Check(err)
		return files
	}
	before := files()
	err := script.Exec("lesionlab", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 2 {
		script.Fatalf("got %v, want exit status 2", err)
	}
	if !isOneMessage(script.ReadFile("stdout"), script.ReadFile("stderr"), args[0]) {
		script.Fatalf("want just one message, matching %q", args[0])
	}
	if !maps.Equal(files(), before) {
		script.Fatalf("files changed")
	}
}
