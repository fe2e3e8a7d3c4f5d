package e2e

import (
	"bufio"
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// A browser is headless Chromium with one page, driven through the DevTools protocol over pipes.
type browser struct {
	lab
	commands *os.File
	replies  *bufio.Reader
	session  string
	sent     int
	// address is that of the open file, the only one that may be requested.
	address string
}

type object = map[string]any

// newBrowser starts Chromium. Whatever a page throws, logs or requests fails the test.
func (l lab) newBrowser() *browser {
	l.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil || runtime.GOOS == "windows" {
		l.Skip("needs chromium on PATH, and a system that can hand it pipes")
	}
	profile, err := os.MkdirTemp("", "chromium") // its helpers may outlive it, which TempDir takes for a failure
	l.must(err)
	command := exec.Command(chromium, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--remote-debugging-pipe", "--window-size=1200,900", "--user-data-dir="+profile)
	if os.Geteuid() == 0 {
		command.Args = append(command.Args, "--no-sandbox")
	}
	theirCommands, commands, err := os.Pipe()
	l.must(err)
	replies, theirReplies, err := os.Pipe()
	l.must(err)
	command.ExtraFiles = []*os.File{theirCommands, theirReplies}
	l.must(command.Start())
	theirCommands.Close()
	theirReplies.Close()
	l.Cleanup(func() {
		commands.Close() // which ends the browser
		stuck := time.AfterFunc(20*time.Second, func() { _ = command.Process.Kill() })
		defer stuck.Stop()
		_ = command.Wait()
		replies.Close()
		_ = os.RemoveAll(profile)
	})
	l.must(replies.SetReadDeadline(time.Now().Add(3 * time.Minute)))

	b := &browser{lab: l, commands: commands, replies: bufio.NewReader(replies)}
	target := b.call("Target.createTarget", object{"url": "about:blank"})["targetId"]
	b.session, _ = b.call("Target.attachToTarget", object{"targetId": target, "flatten": true})["sessionId"].(string)
	for _, domain := range []string{"Runtime", "Log", "Page", "Network"} {
		b.call(domain+".enable", object{})
	}
	return b
}

func (b *browser) open(name string) {
	b.Helper()
	b.address = (&url.URL{Scheme: "file", Path: filepath.ToSlash(b.path(name))}).String()
	if failure := b.call("Page.navigate", object{"url": b.address})["errorText"]; failure != nil {
		b.Fatalf("cannot open %s: %v", name, failure)
	}
	b.evaluate(`new Promise(done => document.readyState === "complete" ? done() : addEventListener("load", () => done()))`)
}

func (b *browser) call(method string, parameters object) object {
	b.Helper()
	b.sent++
	command := object{"id": b.sent, "method": method, "params": parameters}
	if b.session != "" {
		command["sessionId"] = b.session
	}
	encoded, err := json.Marshal(command)
	b.must(err)
	_, err = b.commands.Write(append(encoded, 0))
	b.must(err)
	for {
		text, err := b.replies.ReadString(0)
		b.must(err)
		var reply struct {
			ID            int
			Method        string
			Params        struct{ Request struct{ URL string } }
			Result, Error object
		}
		switch b.decode(text[:len(text)-1], &reply); {
		case reply.Error != nil, reply.Result["exceptionDetails"] != nil:
			b.Fatalf("%s failed: %s", method, text)
		case reply.ID == b.sent:
			return reply.Result
		case reply.Method == "Runtime.exceptionThrown", reply.Method == "Runtime.consoleAPICalled", reply.Method == "Log.entryAdded":
			b.Errorf("on %s the console says: %s", b.address, text)
		case reply.Method == "Network.requestWillBeSent":
			if wanted := reply.Params.Request.URL; wanted != b.address && !strings.HasPrefix(wanted, "data:") {
				b.Errorf("%s requests %s", b.address, wanted)
			}
		}
	}
}

func (b *browser) evaluate(expression string) any {
	b.Helper()
	result, _ := b.call("Runtime.evaluate", object{"expression": expression, "returnByValue": true, "awaitPromise": true})["result"].(object)
	return result["value"]
}
