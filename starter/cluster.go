package starter

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"
	"go.temporal.io/sdk/client"

	"github.com/lesionlab/lesionlab/infra/temporal"
	"github.com/lesionlab/lesionlab/worker"
)

// cluster names a Temporal cluster. Without an address the embedded engine serves.
type cluster struct{ address, namespace, taskQueue string }

func (a *app) addClusterFlags(command *cobra.Command, addressHelp string) {
	command.Flags().StringVar(&a.cluster.address, "temporal", "", addressHelp)
	command.Flags().StringVar(&a.cluster.namespace, "namespace", "default", "the cluster's namespace")
	command.Flags().StringVar(&a.cluster.taskQueue, "task-queue", worker.DefaultTaskQueue, "the task queue that runs and workers share")
}

// dial connects to the cluster, which is by default on this machine. The caller closes the client.
func (a *app) dial(ctx context.Context) (client.Client, error) {
	a.cluster.address = cmp.Or(a.cluster.address, client.DefaultHostPort)
	return temporal.Connect(ctx, a.cluster.address, a.cluster.namespace, a.log)
}
