package starter

import (
	"cmp"
	"context"
	"errors"
	"os"
	"runtime"
	"strconv"

	"github.com/spf13/cobra"
	"go.temporal.io/sdk/client"

	"github.com/lesionlab/lesionlab/activities"
	"github.com/lesionlab/lesionlab/infra/temporal"
	"github.com/lesionlab/lesionlab/worker"
)

// cluster names a Temporal cluster. Without an address the embedded engine serves.
type cluster struct {
	address, namespace, taskQueue string
	// arch is the workers', unless it is empty.
	arch     string
	security temporal.Security
	// tlsTyped is whether --tls is on the command line, rather than inherited from the environment.
	tlsTyped bool
}

// temporalVariables gives, by flag, the variables that Temporal's own command line reads.
var temporalVariables = map[string][]string{
	"temporal":        {"TEMPORAL_ADDRESS"},
	"namespace":       {"TEMPORAL_NAMESPACE"},
	"tls":             {"TEMPORAL_TLS"},
	"tls-ca":          {"TEMPORAL_TLS_SERVER_CA_CERT_PATH", "TEMPORAL_TLS_CA"},
	"tls-cert":        {"TEMPORAL_TLS_CLIENT_CERT_PATH", "TEMPORAL_TLS_CERT"},
	"tls-key":         {"TEMPORAL_TLS_CLIENT_KEY_PATH", "TEMPORAL_TLS_KEY"},
	"tls-server-name": {"TEMPORAL_TLS_SERVER_NAME"},
}

func (a *app) addClusterFlags(command *cobra.Command, addressHelp string) {
	command.Flags().StringVar(&a.cluster.address, "temporal", "", addressHelp)
	command.Flags().StringVar(&a.cluster.namespace, "namespace", "default", "the cluster's namespace")
	command.Flags().StringVar(&a.cluster.taskQueue, "task-queue", worker.DefaultTaskQueue, "the task queue that runs and workers share")

	flags, security := command.Flags(), &a.cluster.security
	flags.BoolFunc("tls", "connect to the cluster with TLS (default: on with an API key or any --tls-* flag)", func(text string) error {
		on, err := strconv.ParseBool(text)
		security.TLS = &on
		return err
	})
	flags.StringVar(&security.CAFile, "tls-ca", "", "a PEM file of the authorities to trust (default: the system's)")
	flags.StringVar(&security.CertFile, "tls-cert", "", "a PEM file with the client certificate, for mutual TLS")
	flags.StringVar(&security.KeyFile, "tls-key", "", "a PEM file with that certificate's private key")
	flags.StringVar(&security.ServerName, "tls-server-name", "", "the name in the cluster's certificate (default: its host)")
	flags.StringVar(&security.APIKeyFile, "api-key-file", "", "a file that holds the cluster's API key (default: the key in TEMPORAL_API_KEY)")
}

// buildQueue is where the workers that a run needs are polling.
func (a *app) buildQueue() string {
	return activities.BuildQueue(a.cluster.taskQueue, activities.Build(cmp.Or(a.cluster.arch, runtime.GOARCH), a.families))
}

// dial connects to the cluster, which is by default on this machine. The caller closes the client.
func (a *app) dial(ctx context.Context) (client.Client, error) {
	a.cluster.address = cmp.Or(a.cluster.address, client.DefaultHostPort)
	security := a.cluster.security
	// The key has no flag, since other users of a machine can read a command line.
	security.APIKey = cmp.Or(os.Getenv("LESIONLAB_API_KEY"), os.Getenv("TEMPORAL_API_KEY"))
	if security.HasAPIKey() && security.TLS != nil && !*security.TLS && !a.cluster.tlsTyped {
		return nil, badInput{errors.New("TEMPORAL_TLS or LESIONLAB_TLS turns TLS off, so the API key would travel in clear; give --tls, or --tls=false to allow that")}
	}
	engine, err := security.Connect(ctx, a.cluster.address, a.cluster.namespace, a.log)
	if _, isInput := errors.AsType[temporal.SecurityError](err); isInput {
		return nil, badInput{err}
	}
	return engine, err
}
