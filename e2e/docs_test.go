package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/lesionlab/lesionlab/examples"
	"github.com/lesionlab/lesionlab/internal/testserver"
)

// Each page is followed from the top in an empty folder. In its sh blocks the lines that start with
// lesionlab are run, and other programs' are not. A block whose first line is "# NAME.yaml" is saved
// under that name. One of these comments, on the line before a block, changes how it is run.
const (
	// onCluster gives the commands a Temporal server through the environment.
	onCluster = "<!-- test: on a cluster -->"
	// flagsOnly is for commands that need a download or somebody's own service. As with those quoted
	// in the text, only their subcommands and flags are checked.
	flagsOnly = "<!-- test: flags only -->"
)

var (
	fencedBlock   = regexp.MustCompile("(?ms)^(<!-- test[^\n]*\n)?```(\\w*)\n(.*?)^```$")
	savedAs       = regexp.MustCompile(`^# ([\w-]+\.yaml)\n`)
	quotedCommand = regexp.MustCompile("`(lesionlab\\s[^`]+)`")
	subcommands   = regexp.MustCompile(`^lesionlab(( schedule)? [a-z]+)?`)
	templateNames = regexp.MustCompile(`lesionlab init ([a-z][\w-]*)(?: +# or (.*))?`)
	namesAServer  = regexp.MustCompile(`s3://|--temporal|--listen`)
)

type block struct{ rule, language, text string }

func (l lab) pages() []string {
	pages, err := filepath.Glob("../docs/*.md")
	if err != nil || len(pages) == 0 {
		l.Fatalf("found %q, %v", pages, err)
	}
	return append(pages, "../README.md", "../CHANGELOG.md")
}

func (l lab) textOf(page string) string {
	text, err := os.ReadFile(page)
	l.must(err)
	return string(text)
}

func (l lab) proseOf(page string) string { return fencedBlock.ReplaceAllString(l.textOf(page), "") }

func (l lab) blocksOf(page string) (blocks []block) {
	for _, match := range fencedBlock.FindAllStringSubmatch(l.textOf(page), -1) {
		blocks = append(blocks, block{strings.TrimSpace(match[1]), match[2], match[3]})
	}
	return blocks
}

// commands returns the lines that run a program, without their comments.
func (b block) commands(program string) (commands []string) {
	for line := range strings.Lines(strings.ReplaceAll(b.text, "\\\n", "")) {
		line, _, _ = strings.Cut(strings.TrimPrefix(line, "exec "), " # ")
		if b.language == "sh" && strings.HasPrefix(line, program+" ") {
			commands = append(commands, strings.TrimSpace(line))
		}
	}
	return commands
}

// shell starts a command line, so that quoting works as it does for a reader.
func (l lab) shell(line string) *process {
	l.Helper()
	return l.startProgram("/bin/sh", "-c", "exec "+line)
}

func TestTheDocsCommandsRun(t *testing.T) {
	t.Parallel()
	store := t.TempDir() // shared, since many pages start from the same templates
	for _, page := range (lab{T: t}).pages() {
		t.Run(filepath.Base(page), func(t *testing.T) {
			l := emptyLab(t).withStore(store)
			l.checkTemplates(l.textOf(page))
			for _, quoted := range quotedCommand.FindAllStringSubmatch(l.proseOf(page), -1) {
				if command := strings.Join(strings.Fields(quoted[1]), " "); strings.HasPrefix(command, "lesionlab keys") {
					l.follow(command) // its arguments can go stale too
				} else {
					l.checkFlags(command)
				}
			}
			joined := sync.OnceValue(func() lab { return l.withEnv("TEMPORAL_ADDRESS=" + testserver.Temporal(t)) })
			for _, b := range l.blocksOf(page) {
				if name := savedAs.FindStringSubmatch(b.text); name != nil {
					l.must(os.WriteFile(filepath.Join(l.dir, name[1]), []byte(b.text), 0o666))
				}
				for _, command := range b.commands("lesionlab") {
					switch b.rule {
					case "":
						l.follow(command)
					case onCluster:
						joined().follow(command)
					case flagsOnly:
						l.checkFlags(command)
					default:
						t.Fatalf("%s is not a rule", b.rule)
					}
				}
			}
		})
	}
}

func (l lab) follow(command string) {
	l.Helper()
	if namesAServer.MatchString(command) {
		l.Fatalf("%q would leave the test's own servers; put %s before its block", command, flagsOnly)
	}
	if worker, inBackground := strings.CutSuffix(command, " &"); inBackground {
		l.shell(worker).says("worker ready")
	} else {
		l.shell(command).succeeds()
	}
}

// checkFlags relies on --help, which comes after the flags are parsed and before anything is done.
func (l lab) checkFlags(command string) {
	l.Helper()
	name := subcommands.FindString(command)
	help := l.withEnv("SLURM_CPUS_PER_TASK=1").shell(name + " --help" + strings.TrimSuffix(command[len(name):], " &")).succeeds()
	if !strings.Contains(help, "Usage:\n  "+name+" ") {
		l.Errorf("%q is not a command", name)
	}
}

// checkTemplates also covers the alternatives in a comment such as "# or faces, therapy".
func (l lab) checkTemplates(text string) {
	l.Helper()
	for _, match := range templateNames.FindAllStringSubmatch(text, -1) {
		for name := range strings.FieldsSeq(match[1] + " " + strings.ReplaceAll(match[2], ",", "")) {
			if _, err := examples.Files(name); err != nil {
				l.Errorf("%s is not a template", name)
			}
		}
	}
}

var (
	link        = regexp.MustCompile(`\]\(([^)#]*)(?:#([^)]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN_ -]`)
)

func TestTheDocsLinksResolve(t *testing.T) {
	t.Parallel()
	l, linked := lab{T: t}, map[string]bool{"../README.md": true}
	for _, page := range l.pages() {
		for _, match := range link.FindAllStringSubmatch(l.proseOf(page), -1) {
			target, anchor := page, match[2]
			if strings.Contains(match[1], "://") {
				continue
			} else if match[1] != "" {
				target = filepath.ToSlash(filepath.Join(filepath.Dir(page), match[1]))
				linked[target] = true
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.Contains(l.anchorsOf(target), anchor) {
				t.Errorf("%s: %s has no heading #%s", page, target, anchor)
			}
		}
	}
	for _, page := range l.pages() {
		if !linked[page] {
			t.Errorf("no page links to %s", page)
		}
	}
}

// anchorsOf names headings as GitHub does.
func (l lab) anchorsOf(page string) (anchors []string) {
	for _, match := range heading.FindAllStringSubmatch(l.proseOf(page), -1) {
		anchors = append(anchors, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return anchors
}
