package e2e

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/lesionlab/lesionlab/internal/testserver"
)

var composeSecrets = []string{"LESIONLAB_S3_ACCESS_KEY=compose-access", "LESIONLAB_S3_SECRET_KEY=compose/se+cret="}

// A composeService is a service as docker-compose config prints it.
type composeService struct {
	Image, User         string
	Entrypoint, Command []string
	Environment         map[string]string
	Healthcheck         struct{ Test []string }
	Volumes             []struct{ Type, Source, Target string }
	Ports               []struct {
		HostIP    string `json:"host_ip"`
		Published string
		Target    int
	}
	DependsOn     map[string]struct{ Condition string } `json:"depends_on"`
	Grace         string                                `json:"stop_grace_period"`
	NetworkMode   string                                `json:"network_mode"`
	ContainerName string                                `json:"container_name"`
}

func (s composeService) flag(name string) string {
	for _, arg := range slices.Backward(s.Command) {
		if value, ok := strings.CutPrefix(arg, name+"="); ok {
			return value
		}
	}
	return ""
}

func (l lab) installedProgram(name string) string {
	l.Helper()
	path, err := exec.LookPath(name)
	if err != nil && os.Getenv("LESIONLAB_REQUIRE_SERVERS") == "1" {
		l.Fatalf("%s is not on PATH", name)
	} else if err != nil {
		l.Skipf("%s is not on PATH; see docs/contributing.md", name)
	}
	return path
}

// startProgram is start for any program.
func (l lab) startProgram(name string, args ...string) *process {
	l.Helper()
	if name == "lesionlab" {
		return l.start(args...)
	}
	return l.spawn(l.installedProgram(name), 2*hungAfter, args...) // servers outlast what waits for them
}

func (l lab) composeConfig(variables ...string) *process {
	l.Helper()
	file, err := filepath.Abs("../docker-compose.yml")
	l.must(err)
	// The project folder is the lab's, so that a developer's .env is not read.
	return l.withEnv(variables...).startProgram("docker-compose", "--file", file, "--project-directory", l.dir, "config", "--format", "json")
}

func (l lab) composeServices() map[string]composeService {
	l.Helper()
	var file struct{ Services map[string]composeService }
	l.decode(l.composeConfig(composeSecrets...).succeeds(), &file)
	return file.Services
}

func (l lab) repositoryFile(name string) string {
	l.Helper()
	content, err := os.ReadFile(filepath.Join("..", name))
	l.must(err)
	return string(content)
}

func TestComposeHasNoDefaultSecret(t *testing.T) {
	t.Parallel()
	l := emptyLab(t)
	for i, secret := range composeSecrets {
		name, _, _ := strings.Cut(secret, "=")
		other := composeSecrets[1-i]
		for _, variables := range [][]string{{other}, {other, name + "="}} {
			config := l.composeConfig(variables...)
			config.exits(1)
			if said := config.stderr.String(); !strings.Contains(said, name) || !strings.Contains(said, "put it in .env") {
				t.Errorf("with %v it says: %s", variables, said)
			}
		}
	}
}

var pinnedImage = regexp.MustCompile(`^[\w/]+:\d+\.\d+`)

func TestComposeKeepsItsRules(t *testing.T) {
	t.Parallel()
	l := emptyLab(t)
	services := l.composeServices()
	published := map[string][]int{"temporal": {7233, 8233}, "seaweedfs": {8333}}
	for name, s := range services {
		var ports []int
		for _, port := range s.Ports {
			if ports = append(ports, port.Target); port.HostIP != "127.0.0.1" || port.Published != strconv.Itoa(port.Target) {
				t.Errorf("%s publishes %+v", name, port)
			}
		}
		if !slices.Equal(ports, published[name]) || s.NetworkMode != "" || s.ContainerName != "" || s.User != "" {
			t.Errorf("%s has other ports than %v, or its own network, container name or user: %+v", name, published[name], s)
		}
		if s.Image != "" && (!pinnedImage.MatchString(s.Image) || len(s.Volumes) != 1 || s.Volumes[0].Type != "volume" || s.Volumes[0].Source == "") {
			t.Errorf("%s needs a pinned image and a named volume: %+v", name, s)
		}
		if name != "bucket" && len(s.Healthcheck.Test) < 2 {
			t.Errorf("%s has no health check", name)
		}
	}
	weed, worker := services["seaweedfs"], services["worker"]
	if weed.flag("-master.telemetry") != "false" || services["temporal"].flag("--dynamic-config-value=frontend.enableServerVersionCheck") != "false" {
		t.Error("a server reports to its makers")
	}
	if weed.flag("-ip.bind") != "127.0.0.1" || weed.flag("-dir") != weed.Volumes[0].Target {
		t.Errorf("SeaweedFS must keep its filer to itself and its data on the volume: %v", weed.Command)
	}
	drain, err := time.ParseDuration(worker.flag("--drain"))
	l.must(err)
	if grace, err := time.ParseDuration(worker.Grace); err != nil || grace <= drain {
		t.Errorf("a worker is given %q to drain for %v", worker.Grace, drain)
	}
	order := fmt.Sprint(services["bucket"].DependsOn, worker.DependsOn)
	if order != "map[seaweedfs:{service_healthy}] map[bucket:{service_completed_successfully} temporal:{service_healthy}]" {
		t.Errorf("the services start in another order than the one tested: %s", order)
	}
}

func TestDockerfileMatchesTheSources(t *testing.T) {
	t.Parallel()
	l := emptyLab(t)
	dockerfile := l.repositoryFile("Dockerfile")
	goVersion := regexp.MustCompile(`(?m)^go (\S+)`).FindStringSubmatch(l.repositoryFile("go.mod"))[1]
	for _, pattern := range []string{
		`^FROM golang:` + regexp.QuoteMeta(goVersion) + `-`, `^FROM alpine:\d+\.\d+\.\d+$`, `^USER [1-9]\d*:`, `^ENTRYPOINT \["lesionlab"\]$`,
	} {
		if !regexp.MustCompile("(?m)" + pattern).MatchString(dockerfile) {
			t.Errorf("the Dockerfile has no line like %s", pattern)
		}
	}
	list := exec.Command("go", "list", "-deps", "-f", "{{if and .Module .Module.Main}}{{slice .ImportPath (len .Module.Path)}}{{end}}", "..")
	list.Env = append(os.Environ(), "CGO_ENABLED=0")
	packages, err := list.Output()
	l.must(err)
	admitted := strings.Fields(l.repositoryFile(".dockerignore"))
	for path := range strings.FieldsSeq(string(packages)) {
		if folder := strings.Split(path, "/")[1]; !slices.Contains(admitted, "!"+folder) {
			t.Errorf(".dockerignore leaves out %s", path)
		}
	}
}

// A composeHost runs the file's services as processes, with other hosts, ports and volume paths.
type composeHost struct {
	lab
	services map[string]composeService
	ports    map[string]string // by the port in the file
	volumes  string
}

var (
	composeHosts = regexp.MustCompile(`\b0\.0\.0\.0\b|\b(temporal|seaweedfs)\b(:)`)
	composePorts = regexp.MustCompile(`(:|port=|grpc=)(\d{4,5})\b`)
)

func (h composeHost) port(inFile string) string {
	for h.ports[inFile] == "" {
		_, free, _ := net.SplitHostPort(testserver.Refused(h.T)) // the address is valid
		taken := false
		for _, port := range h.ports {
			taken = taken || port == free
		}
		if !taken {
			h.ports[inFile] = free
		}
	}
	return h.ports[inFile]
}

func (h composeHost) localise(s composeService, text string) string {
	text = strings.ReplaceAll(text, "$$", "$") // config prints dollars still escaped
	text = composeHosts.ReplaceAllString(text, "127.0.0.1$2")
	text = composePorts.ReplaceAllStringFunc(text, func(match string) string {
		parts := composePorts.FindStringSubmatch(match)
		return parts[1] + h.port(parts[2])
	})
	for _, volume := range s.Volumes {
		folder := filepath.Join(h.volumes, volume.Source)
		h.must(os.MkdirAll(folder, 0o700))
		text = strings.ReplaceAll(text, "="+volume.Target, "="+folder)
	}
	return text
}

// exec runs a command of a service in a new folder and home, so that only its volume persists.
func (h composeHost) exec(s composeService, words ...string) *process {
	h.Helper()
	container := emptyLab(h.T)
	container.env = append(environment(h.TempDir()), "PATH="+os.Getenv("PATH"))
	for name, value := range s.Environment {
		container = container.withEnv(name + "=" + h.localise(s, value))
	}
	var args []string
	for _, word := range words[1:] {
		args = append(args, h.localise(s, word))
	}
	return container.startProgram(words[0], args...)
}

func (h composeHost) up(name string) *process {
	h.Helper()
	s := h.services[name]
	entrypoint := s.Entrypoint
	if entrypoint == nil {
		image, _, _ := strings.Cut(s.Image, ":")
		entrypoint = []string{map[string]string{"temporalio/temporal": "temporal", "chrislusf/seaweedfs": "weed", "": "lesionlab"}[image]}
	}
	return h.exec(s, slices.Concat(entrypoint, s.Command)...)
}

func (h composeHost) isHealthy(name string) bool {
	s := h.services[name]
	check := h.exec(s, s.Healthcheck.Test[1:]...)
	<-check.exited
	return check.command.ProcessState.Success()
}

func (h composeHost) upAndHealthy(name string) *process {
	h.Helper()
	if h.isHealthy(name) {
		h.Fatalf("%s passes its health check before it is started", name)
	}
	p := h.up(name)
	if !p.reaches(func() bool { time.Sleep(500 * time.Millisecond); return h.isHealthy(name) }) {
		h.Fatalf("%s never became healthy: %v", name, p)
	}
	return p
}

func (h composeHost) stop(p *process) {
	h.Helper()
	h.must(p.command.Process.Signal(syscall.SIGTERM))
	p.succeeds()
}

func (h composeHost) wantStatus(method, port, path string, status int) {
	h.Helper()
	request, err := http.NewRequestWithContext(h.Context(), method, "http://127.0.0.1:"+h.port(port)+path, nil)
	h.must(err)
	response, err := http.DefaultClient.Do(request)
	h.must(err)
	defer response.Body.Close()
	if response.StatusCode != status {
		h.Errorf("%s %s on port %s gives %s, want %d", method, path, port, response.Status, status)
	}
}

// removeSockets removes the files that a killed SeaweedFS leaves in /tmp.
func (h composeHost) removeSockets() {
	for _, port := range h.ports {
		sockets, _ := filepath.Glob("/tmp/seaweedfs-*-" + port + ".sock") // the pattern is valid
		for _, socket := range sockets {
			_ = os.Remove(socket)
		}
	}
}

func TestComposeServicesRunAStudy(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	for _, program := range []string{"temporal", "weed", "sh", "curl", "wget"} {
		l.installedProgram(program)
	}
	h := composeHost{lab: l, services: l.composeServices(), ports: map[string]string{}, volumes: t.TempDir()}
	t.Cleanup(h.removeSockets)
	engine := h.upAndHealthy("temporal")
	h.upAndHealthy("seaweedfs")
	h.up("bucket").succeeds()
	var workers []*process
	for range 2 {
		delete(h.ports, "9464") // each container has its own
		workers = append(workers, h.upAndHealthy("worker"))
	}

	c, worker := cluster{address: "127.0.0.1:" + h.port("7233")}, h.services["worker"]
	l = l.withEnv("TEMPORAL_ADDRESS=" + c.address).withStore(worker.flag("--store"))
	for name, value := range worker.Environment {
		l = l.withEnv(name + "=" + h.localise(worker, value))
	}
	want, _ := undisturbedRun(t)
	got := l.run("everything.yaml")
	l.wantSameResults(got, want)
	l.wantComputed(got, want.Blocks.Total)
	for i, p := range workers {
		address := strings.TrimPrefix(p.command.Args[slices.Index(worker.Command, "--listen=0.0.0.0:9464")+1], "--listen=")
		if metrics := l.startProgram("curl", "--silent", "http://"+address+"/metrics").succeeds(); !strings.Contains(metrics, `lesionlab_blocks_total{outcome="computed"`) {
			t.Errorf("worker %d computed nothing:\n%s", i, metrics)
		}
		h.stop(p)
	}

	h.wantStatus(http.MethodGet, "8233", "/", http.StatusOK)
	h.wantStatus(http.MethodGet, "8233", "/api/v1/namespaces/default/workflows", http.StatusOK)
	for _, path := range []string{"/", "/lesionlab", "/lesionlab/store/object"} {
		h.wantStatus(http.MethodGet, "8333", path, http.StatusForbidden)
	}
	h.wantStatus(http.MethodPut, "8333", "/lesionlab/store/object", http.StatusForbidden)

	// With no worker left, only Temporal's volume knows that this study is to be run.
	id := l.detach("shapes.yaml")
	engine.kill()
	h.upAndHealthy("temporal")
	h.up("bucket").succeeds() // as on every later "up"
	h.upAndHealthy("worker")
	l.wantSameResults(l.fetch(id, "--wait"), newLab(t).run("shapes.yaml"))
}
